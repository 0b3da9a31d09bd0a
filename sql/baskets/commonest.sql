-- One row for each of the {{ n }} items that are in the most baskets.
select item, count(*) as count
from (
    select distinct {{ lines.keys | join(', ') }}, item
    from {{ lines.relation }} as source
    where item is not null and {{ lines.keys | join(' is not null and ') }} is not null
) as lines
group by item
order by count desc, item asc
limit {{ n }}
