-- One row per table, view or other relation of a schema.
select
    relname::text as name,
    case relkind when 'v' then 'view' when 'r' then 'table' else 'relation' end as kind,
    obj_description(pg_class.oid, 'pg_class') as comment
from pg_class
join pg_namespace on pg_namespace.oid = relnamespace
where nspname = {{ schema | literal if schema else 'current_schema()' }}
