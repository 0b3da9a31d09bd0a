-- The highlights in order: by lift, or by leverage where chance explains every rule.
{% from 'macros/measures.sql' import rule_columns %}
select
{{ rule_columns(features) }},
    p_value,
    adjusted_p_value,
    {{ significant | literal }} as significant
from {{ rules }} as rules
order by {{ 'lift' if significant else 'leverage' }} desc, count desc, confidence desc, antecedent asc, consequent asc
