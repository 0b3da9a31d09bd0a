-- The first {{ n }} highlights of the whole result, or of one segment, with their sides as codes.
{% from 'macros/measures.sql' import lift %}
{% set position = 'rank' if segment else 'place' %}
select
    {{ position }} as highlight,
    {{ 'segment' if features.by else '1 as segment' }},
    antecedent_id,
    consequent_id,
    antecedents.codes as antecedent,
    consequents.codes as consequent,
    antecedent_count,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    adjusted_lift,
{% for column in features.value_columns %}
    {{ column }},
{% endfor %}
{% if features.customer %}
    customers,
{% endif %}
    significant
from {{ picks }} as picks
join (select id, codes from {{ itemsets }} as itemsets) as antecedents on antecedents.id = antecedent_id
join (select id, codes from {{ itemsets }} as itemsets) as consequents on consequents.id = consequent_id
where {{ position }} <= {{ n }}{{ ' and segment = %d' % segment if segment }}
