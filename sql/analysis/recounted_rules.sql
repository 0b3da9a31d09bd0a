-- One row per rule, with its counts in other baskets.
select
{% for column in columns %}
    rules.{{ column }} as {{ column }},
{% endfor %}
    coalesce(wholes.count, 0) as count,
    coalesce(antecedents.count, 0) as antecedent_count,
    coalesce(consequents.count, 0) as consequent_count,
    {{ cast('segments.baskets' if segments else baskets, 'bigint') }} as baskets
from {{ rules }} as rules
{% if segments %}
join {{ segments }} as segments on segments.segment = rules.segment
{% endif %}
{% for name, id in (('wholes', xor('antecedent_id', 'consequent_id')), ('antecedents', 'antecedent_id'), ('consequents', 'consequent_id')) %}
left join {{ counts }} as {{ name }} on {{ name }}.id = {{ id }}{{ ' and %s.group_id = rules.segment' % name if counts_are_by_segment }}
{% endfor %}
