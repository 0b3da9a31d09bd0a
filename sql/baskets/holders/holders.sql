-- One row per itemset that ends at this level, and word of the baskets that hold it.
select id, word, bits
from {{ level }} as level
join {{ ends }} as ends on ends.node = level.node
