-- One row per grant on these tables, views and their columns, as the statement that makes it.
select format(
    'grant %s %s on %s to %s%s',
    privilege_type,
    '(' || quote_ident(holders.name) || ')',
    holders.oid::regclass,
    case when grantee = 0 then 'public' else grantee::regrole::text end,
    case when is_grantable then ' with grant option' end
) as statement
from (
    select oid, null as name, relacl as grants from pg_class
    union all
    select attrelid, attname, attacl from pg_attribute
) as holders
cross join aclexplode(grants)
where holders.oid = any({{ names | literal }}::regclass[])
