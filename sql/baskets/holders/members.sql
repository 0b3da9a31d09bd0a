-- One row per itemset and item of it.
select id, {{ explode('codes') }} as code from {{ itemsets }} as itemsets
