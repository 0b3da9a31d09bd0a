-- One row per rule, with the chances that its confidences, and its odds ratios, differ so much by luck.
select
    antecedent,
    consequent,
    rule,
{% for column in ('count', 'antecedent_count', 'consequent_count', 'support', 'confidence', 'lift') %}
    {{ column }}_a,
    {{ column }}_b,
{% endfor %}
    difference,
    in_a,
    in_b,
    item_not_sold,
    p_value,
    least(p_value * {{ comparisons }}, 1) as adjusted_p_value,
    affinity_p_value,
    least(affinity_p_value * {{ comparisons }}, 1) as adjusted_affinity_p_value
from {{ rules }} as rules
join {{ tests }} as tests using ({{ counts | join(', ') }}, repeats)
