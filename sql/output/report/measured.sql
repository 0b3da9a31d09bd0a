-- One row per rule, with the numbers that the report shows and those by which it chooses.
{% from 'macros/measures.sql' import leverage, lift %}
select
    {{ 'segment' if features.by else '1 as segment' }},
    antecedent_id,
    consequent_id,
    count,
    antecedent_count,
    consequent_count,
{% for column in features.value_columns %}
    {{ column }},
    {{ column }}_consequent,
{% endfor %}
{% if features.customer %}
    customers,
{% endif %}
    {{ ratio('count', 'baskets') }} as support,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    {{ leverage() }} * baskets as extra
from {{ rules }} as rules
