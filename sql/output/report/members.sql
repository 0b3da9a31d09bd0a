-- One row per rule and item of it, with the side that the item is on.
{% from 'macros/measures.sql' import leverage %}
{% for side in ('antecedent', 'consequent') %}
select
    antecedent_id,
    consequent_id,
    {{ leverage() }} * baskets as extra,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ loop.index0 }} as is_right,
    {{ explode('codes') }} as code
from {{ rules }} as rules
join (select id, codes from {{ itemsets }} as itemsets) as sides on sides.id = rules.{{ side }}_id
{{ 'union all' if loop.first }}
{% endfor %}
