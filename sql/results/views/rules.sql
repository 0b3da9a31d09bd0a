-- One row per rule: baskets that hold the antecedent tend to hold the consequent.
{% from 'macros/measures.sql' import rule_columns %}
select
{{ rule_columns(features) }}
from {{ tables.rules }} as rules
