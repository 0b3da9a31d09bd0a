-- One row per overload of these functions.
select function_name as name, parameter_types as types
from duckdb_functions()
where function_name in {{ names | literal }}
