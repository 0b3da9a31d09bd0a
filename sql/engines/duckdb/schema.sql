-- One row per schema that the leading parts of a name can mean, the likeliest first.
{% from 'engines/duckdb/macros.sql' import in_schema %}
select database_name as catalog, schema_name as name, not readonly and database_name not in ('temp', 'system') as writable
from duckdb_schemas() as schemas
join duckdb_databases() as databases using (database_name)
where {{ in_schema(qualifiers) }}
order by database_name = current_database() desc
