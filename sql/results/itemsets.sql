-- One row per itemset.
select
    items as items,
    cast({{ length('codes') }} as integer) as size,
    count as count,
    {{ ratio('count', 'baskets') }} as support
from {{ itemsets }} as itemsets
where kept
