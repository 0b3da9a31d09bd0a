-- One row per frequent item, as an itemset and as the consequent of a rule.
select
    {{ cast(element('codes', 1), 'bigint') }} as id,
    {{ cast(element('codes', 1), 'bigint') }} as consequent_id,
    1 as segment,
    codes,
    count
from {{ found.table }} as itemsets
where {{ length('codes') }} = 1
