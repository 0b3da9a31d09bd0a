-- One row: the number of baskets that hold the commonest item.
select coalesce(max(count), 0) as count
from (
    select count(distinct basket) as count
    from {{ baskets }} as baskets
    where item is not null
    group by item
) as items
