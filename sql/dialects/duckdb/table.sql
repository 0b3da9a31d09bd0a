-- One row, if the table or view exists.
select
    exists (
        select 1 from duckdb_views() where lower(view_name) = lower({{ name | literal }})
    ) as may_be_view
from pragma_table_info({{ table | literal }})
limit 1
