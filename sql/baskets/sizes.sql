-- One row per size of basket.
select lines, count(*) as baskets
from {{ keys }} as keys
group by lines
