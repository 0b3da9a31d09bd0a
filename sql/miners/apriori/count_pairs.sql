-- One row per frequent pair. An item's id in level 1 is its rank.
select parent, rank as sibling, rank, count(*) as count
from {{ pairs }} as pairs
group by parent, rank
having count(*) >= {{ min_count }}
