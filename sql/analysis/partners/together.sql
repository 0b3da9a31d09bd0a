-- One row per frequent pair and direction.
select {{ element('codes', 'side') }} as code, {{ element('codes', '3 - side') }} as partner, count
from {{ found.table }} as itemsets
cross join {{ numbers_up_to(2, 'side') }}
where {{ length('codes') }} = 2 and count >= {{ found.min_count }}
