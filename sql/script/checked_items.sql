-- One row per item, unless the column takes different texts for one item or pads them.
{% set text = exact_text(cast('item', 'text')) %}
select *
from {{ item_rows }} as items
where (
    select case when count(*) = count(distinct item) and count(case when padded then 1 end) = 0 then true
        else {{ fail("'The item column ignores letter case or pads with blanks. Cast it to plain text in a SELECT.'") }} end
    from (
        select item, length(concat(item)) > length({{ text }}) as padded
        from {{ lines }}
        where item is not null
        group by item, {{ text }}
    ) as spellings
    where {{ is_text('item') }}
)
