-- One row: whether any two itemsets drew the same id.
select count(distinct id) as distinct_ids, coalesce(max(size), 1) as largest
from {{ ids }}
