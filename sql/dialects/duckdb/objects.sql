-- One row per table or view of a schema.
{% for kind in ('table', 'view') %}
select {{ kind }}_name as name, '{{ kind }}' as kind, comment
from duckdb_{{ kind }}s()
where database_name = {{ schema.catalog | literal }} and schema_name = {{ schema.name | literal }}
{{ 'union all' if not loop.last }}
{% endfor %}
