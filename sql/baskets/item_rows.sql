-- One row per item. Repeats in a basket count here, so lines is at least the item's count.
select item, count(*) as lines
from {{ baskets }} as baskets
where item is not null
group by item
