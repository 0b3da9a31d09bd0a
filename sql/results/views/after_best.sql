-- One row per rule to read first, with its rank.
{% from 'macros/measures.sql' import highlight_columns, rule_columns %}
select
    place as rank,
{{ rule_columns(features) }},
{{ highlight_columns() }}
from {{ tables.after_best }} as picks
