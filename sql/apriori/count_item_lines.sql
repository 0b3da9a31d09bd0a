-- One row per frequent item, counted from its lines.
select 0 as parent, item as sibling, item, count(*) as count
from {{ lines }}
group by item
having count(*) >= {{ min_count }}
