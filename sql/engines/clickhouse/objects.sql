-- One row per table or view of a database.
select name, case when engine = 'View' then 'view' else 'table' end as kind, comment
from system.tables
where database = {{ schema | literal if schema else 'currentDatabase()' }} and startsWith(name, {{ prefix | literal }})
