-- One row per itemset that is not kept, with a number.
select {{ row_id() }} as id, codes from {{ itemsets }} as itemsets where not kept
