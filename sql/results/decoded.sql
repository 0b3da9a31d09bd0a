-- One row per itemset, with its items in place of their codes.
select
    {{ elements_at('by_code', 'codes') }} as items,
    codes,
    count,
    kept,
    cast({{ baskets }} as bigint) as baskets
from {{ itemsets }} as itemsets
cross join (select {{ collect('item', order='code') }} as by_code from {{ dictionary }}) as items
