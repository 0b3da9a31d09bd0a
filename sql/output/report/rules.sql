-- One row per rule of the report, with its sides as codes.
{% from 'macros/measures.sql' import leverage, lift %}
{% from 'output/report/macros.sql' import escaped %}
with sides as (
    select id, codes from {{ itemsets }} as itemsets
)
select
    {{ 'segment' if features.by else '1 as segment' }},
    rules.antecedent_id as antecedent_id,
    rules.consequent_id as consequent_id,
    antecedents.codes as antecedent,
    consequents.codes as consequent,
    count,
    antecedent_count,
    consequent_count,
    {{ ratio('count', 'baskets') }} as support,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    {{ leverage() }} * baskets as extra,
{% for column in features.value_columns %}
    {{ column }},
    {{ column }}_consequent,
{% endfor %}
{% if features.customer %}
    customers,
{% endif %}
    {{ escaped('rule', 90) if with_text else "''" }} as hover,
    {{ 'turn' if turns else '0 as turn' }}
from {{ rules }} as rules
{% if turns %}
join {{ turns }} as turns on turns.antecedent_id = rules.antecedent_id and turns.consequent_id = rules.consequent_id
{% endif %}
join sides as antecedents on antecedents.id = rules.antecedent_id
join sides as consequents on consequents.id = rules.consequent_id
{% if turns %}
order by turn asc, extra desc, antecedent_id asc, consequent_id asc
limit {{ n }}
{% endif %}
