-- One row per itemset and item of it.
select id, {{ explode('codes') }} as item from {{ itemsets }} as itemsets
