-- One row per table or view of a schema.
{% for kind in ('table', 'view') %}
select {{ kind }}_name as name, '{{ kind }}' as kind, comment
from duckdb_{{ kind }}s()
where database_name = {{ catalog | literal if catalog else 'current_database()' }}
    and lower(schema_name) = lower({{ schema | literal if schema else 'current_schema()' }})
{{ 'union all' if not loop.last }}
{% endfor %}
