-- One row per asked-for item that occurs in any letter case, with the spelling that was kept.
select text, item
from (select {{ explode(texts | literal) }} as text) as asked
join (select distinct {{ cast('item', 'text') }} as item from {{ lines.relation }} as lines) as items
    on {{ lower_case('item') }} = {{ lower_case('text') }}
