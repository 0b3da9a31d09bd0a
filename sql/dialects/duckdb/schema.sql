-- One row per schema that the leading parts of a name can mean, the likeliest first.
select database_name as catalog, schema_name as name, not readonly and database_name not in ('temp', 'system') as writable
from duckdb_schemas() as schemas
join duckdb_databases() as databases using (database_name)
{% if not qualifiers %}
where database_name = current_database() and schema_name = current_schema()
{% else %}
{% set path = qualifiers | join('.') | literal %}
where lower(database_name || '.' || schema_name) = lower({{ path }})
    or (database_name = current_database() and lower(schema_name) = lower({{ path }}))
    or (lower(database_name) = lower({{ path }}) and schema_name = 'main')
order by database_name = current_database() desc
{% endif %}
