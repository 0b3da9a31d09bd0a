-- One row per item of the FP-tree, the commonest first.
select cast(code as bigint) as code, lines
from {{ data.dictionary }}
order by rank asc
