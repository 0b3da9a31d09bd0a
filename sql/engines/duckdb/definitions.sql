-- One row per name of a view, macro or variable of the user's, with the SQL of all that have that name.
select lower(name) as name, string_agg(definition, ' ') as definition
from (
    select view_name as name, sql as definition from duckdb_views() where not internal
    union all
    select function_name, macro_definition from duckdb_functions() where not internal
    union all
    select name, value from duckdb_variables()
) as defined
where definition is not null
group by lower(name)
