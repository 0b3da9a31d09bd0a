-- The same itemsets. Those that are not kept were counted in only some baskets, and now in all.
select codes, counts.count
from {{ others }} as others
join {{ counts }} as counts on counts.id = others.id
union all
select codes, count from {{ itemsets }} as itemsets where kept
