-- One row per itemset, with the number of baskets that hold it.
select id, cast(sum({{ bit_count('bits') }}) as {{ bigint }}) as count
from {{ holders }} as holders
group by id
