-- No rows, with the columns of the rules.
select
    items as antecedent,
    items as consequent,
    '' as rule,
    count,
    count as antecedent_count,
    count as consequent_count,
    baskets,
    {{ cast('null', 'double') }} as simpler_confidence
from {{ itemsets }} as itemsets
where false
