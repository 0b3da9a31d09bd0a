-- One row per rule and item of it, with the side that the item is on.
{% for side in ('antecedent', 'consequent') %}
select
    antecedent_id,
    consequent_id,
    extra,
    confidence,
    {{ loop.index0 }} as is_right,
    {{ explode('codes') }} as code
from {{ measured }} as rules
join (select id, codes from {{ itemsets }} as itemsets) as sides on sides.id = rules.{{ side }}_id
{{ 'union all' if loop.first }}
{% endfor %}
