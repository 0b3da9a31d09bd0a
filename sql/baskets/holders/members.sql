-- One row per itemset and item of it.
{{ unnested(itemsets, ['id'], explode('codes'), 'code') }}
