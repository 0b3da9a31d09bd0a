-- At most one row: the schema that the leading parts of a name mean.
select
    current_database()::text as catalog,
    nspname::text as name,
    has_schema_privilege(oid, 'create') and current_setting('transaction_read_only') = 'off' as writable
from pg_namespace
{% if not qualifiers %}
where nspname = current_schema()
{% else %}
{% set path = qualifiers | join('.') | literal %}
where array[nspname::text, current_database() || '.' || nspname] && array[{{ path }}, lower({{ path }})]
order by nspname = {{ qualifiers[-1] | literal }} desc
limit 1
{% endif %}
