-- One row{{ ' per segment' if features.by }}: what was mined, and how.
{% from 'macros/measures.sql' import by_columns %}
select
{{ by_columns(features) }}{% for name in summary_columns %}
    run.{{ name | identifier }} as {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
from {{ tables.run }} as run
