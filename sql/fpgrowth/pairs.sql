-- One row per line that goes into the FP-tree, whose items are numbered from 0.
select basket, item - 1 as item
from {{ pairs }} as pairs
