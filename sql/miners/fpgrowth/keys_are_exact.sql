-- One row: whether the keys' collation tells apart all texts that differ, as Arrow does.
select count(distinct key_1) = 4 as are_exact
from (
    select key_1 from {{ lines.relation }} as source where false
    union all
    select {{ explode(['é', 'É', 'e', 'e\u0301'] | literal) }}
) as keys
