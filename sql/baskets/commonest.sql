-- One row: the number of baskets that hold the commonest item.
select count(*) as count
from (
    select distinct *
    from {{ lines.relation }} as source
    where item is not null and {{ lines.keys | join(' is not null and ') }} is not null
) as lines
group by item
order by count desc
limit 1
