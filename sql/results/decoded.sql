-- One row per itemset, with its items in place of their codes.
select items, codes, count, kept, {{ cast(baskets, 'bigint') }} as baskets
from (
{{ decoded(itemsets, ['codes', 'count', 'kept'], dictionary, {'items': 'item'}) }}
) as decoded
