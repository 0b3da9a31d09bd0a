-- One row per rule of the report, with its sides as codes.
{% from 'macros/measures.sql' import leverage, lift %}
{% from 'output/report/macros.sql' import escaped %}
{% set columns = (['antecedent_id', 'consequent_id', 'rule', 'count', 'antecedent_count', 'consequent_count', 'baskets']
    + features.segment_columns[:1] + features.value_columns) | join(', ') %}
with chosen as (
    select {{ columns }} from {{ best }}
    union distinct
    select {{ columns }} from {{ highlights }}
),
sides as (
    select id, codes from {{ itemsets }} as itemsets
)
select
    {{ 'segment' if features.by else '1 as segment' }},
    antecedents.codes as antecedent,
    consequents.codes as consequent,
    count,
    antecedent_count,
    {{ ratio('count', 'baskets') }} as support,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    {{ leverage() }} * baskets as extra,
{% for column in features.value_columns %}
    {{ column }},
{% endfor %}
    coalesce(highlight, 0) as highlight,
    adjusted_lift,
    {{ escaped('rule', 90) }} as hover
from chosen
join sides as antecedents on antecedents.id = chosen.antecedent_id
join sides as consequents on consequents.id = chosen.consequent_id
left join (select antecedent_id, consequent_id, highlight, adjusted_lift from {{ highlights }}) as highlights
    on highlights.antecedent_id = chosen.antecedent_id and highlights.consequent_id = chosen.consequent_id
