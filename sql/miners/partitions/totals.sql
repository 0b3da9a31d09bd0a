-- One row per itemset that may be frequent. In a part that did not report it, it is in at most
-- {{ part.min_count - 1 }} baskets.
select codes, cast(sum(count) as {{ bigint }}) as count, count(*) < {{ parts }} as undecided
from {{ found }}
group by codes
having sum(count) + ({{ parts }} - count(*)) * {{ part.min_count - 1 }} >= {{ goal.min_count }}
