-- One row per item of the FP-tree, the commonest first.
select cast(code as {{ bigint }}) as code, lines{{ ', %s as min_count' % cast('min_count', 'bigint') if own_thresholds }}
from {{ dictionary }}
order by rank asc
