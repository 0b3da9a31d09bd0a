-- One row per rule to read first, with its rank{{ ' in its segment' if features.by }}.
{% from 'macros/measures.sql' import by_columns, highlight_columns, rule_columns %}
select
{{ by_columns(features) }}    rank as rank,
{{ rule_columns(features._replace(by=())) }},
{{ highlight_columns() }}
from {{ tables.picks }} as picks
