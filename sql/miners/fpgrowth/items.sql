-- One row per item of the FP-tree, the commonest first.
select cast(code as bigint) as code, lines{{ ', cast(min_count as bigint) as min_count' if own_thresholds }}
from {{ dictionary }}
order by rank asc
