-- One row per rule that was tested.
{% from 'macros/measures.sql' import rule_columns %}
select
{{ rule_columns(features) }},
    p_value,
    adjusted_p_value
from {{ rules }} as rules
