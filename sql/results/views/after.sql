-- One row per rule: events that hold the antecedent tend to be followed by the consequent.
{% from 'macros/measures.sql' import rule_columns %}
select
{{ rule_columns(features) }}
from {{ tables.after }} as rules
