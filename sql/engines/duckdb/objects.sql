-- One row per table or view of a schema.
{% from 'engines/duckdb/macros.sql' import in_schema %}
{% for kind in ('table', 'view') %}
select {{ kind }}_name as name, '{{ kind }}' as kind, comment
from duckdb_{{ kind }}s()
where {{ in_schema(qualifiers) }}
{{ 'union all' if not loop.last }}
{% endfor %}
