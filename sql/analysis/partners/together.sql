-- One row per frequent pair and direction.
select {{ element('codes', 'side') }} as code, {{ element('codes', '3 - side') }} as partner, count
from {{ found.table }} as itemsets
cross join (values (1), (2)) as sides (side)
where {{ length('codes') }} = 2 and count >= {{ found.min_count }}
