-- One row per frequent item, counted from its lines.
select 0 as parent, rank as sibling, rank, cast(count(*) as {{ bigint }}) as count
from {{ lines }}
group by rank
having count(*) >= {{ min_count }}
