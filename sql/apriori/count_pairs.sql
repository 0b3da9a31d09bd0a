-- One row per frequent pair. An item's id in level 1 is the item itself.
select parent, item as sibling, item, count(*) as count
from {{ pairs }} as pairs
group by parent, item
having count(*) >= {{ min_count }}
