-- One row: the most distinct items in a basket.
select max(items) as items
from (select count(distinct rank) as items from {{ pairs }} as pairs group by basket) as baskets
