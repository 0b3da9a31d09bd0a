-- No rows, with the columns of the rules.
select
    items as antecedent,
    items as consequent,
    {{ exact_text("''") }} as rule,
    count,
    count as antecedent_count,
    count as consequent_count,
    baskets,
    id as antecedent_id,
    id as consequent_id,
{% if features.by %}
    segment,
{% endif %}
    {{ cast('null', 'double') }} as simpler_confidence
from {{ itemsets }} as itemsets
where false
