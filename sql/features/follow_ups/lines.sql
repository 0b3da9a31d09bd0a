-- One row per event with a whole follow-up, and item of it or of the follow-up.
-- A line counts for the events since its item was last bought, for which it is the first to follow.
-- So no row is made twice, and the event in which it was last bought is the only repeat.
with ranges as (
    select code, greatest(first_followed, last_bought + {{ 0 if repeats else 1 }}) as earliest, least(event - 1, last_whole) as latest
    from {{ bought }} as bought
    where code is not null
)
select event as key_1, code as item, customer
from {{ bought }} as bought
where event <= last_whole and event <> last_bought
union all
select cast(earliest + later as {{ integer }}), cast(code + {{ items }} as {{ integer }}), {{ cast('null', 'integer') }}
from (
    {{ unnested('(select * from ranges where earliest <= latest)', ['code', 'earliest'], numbers_below('latest - earliest + 1'), 'later') }}
) as followed
