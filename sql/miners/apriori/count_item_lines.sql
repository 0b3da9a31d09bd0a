-- One row per frequent item, counted from its lines.
select 0 as parent, rank as sibling, rank, count(*) as count
from {{ lines }}
group by rank
having count(*) >= {{ min_count }}
