{# Creates or refills a stored result, inside a transaction. A table that was swapped in would
   wait for readers, and would look empty to those with an older snapshot. #}
{% for name, select in tables.items() %}
{% if name not in existing %}
create table if not exists {{ name }} as
{{ select }}
with no data;
comment on table {{ name }} is {{ comment | literal }};
{% endif %}
{% set identify %}
begin
    if exists (
        select from pg_class
        where oid = {{ name | literal }}::regclass and relreplident = 'd' and (
            pg_relation_size(oid) = 0
            or exists (select from pg_publication_tables where tablename = relname)
        )
    ) then
        alter table {{ name }} replica identity full;
    end if;
end
{%- endset %}
-- A table in a publication needs an identity for its rows. Setting one waits for readers.
do {{ identify | literal }};
{% if unchecked %}
-- An insert would convert items of another type without a word.
create temp table sqlmine_columns as
{{ select }}
with no data;
{% set extend %}
declare
    missing record;
begin
    for missing in
        select attname, format_type(atttypid, atttypmod) as type from pg_attribute
        where attrelid = 'sqlmine_columns'::regclass and attnum > (select relnatts from pg_class where oid = {{ name | literal }}::regclass)
        order by attnum
    loop
        execute format('alter table %s add %I %s', {{ name | literal }}, missing.attname, missing.type);
    end loop;
end
{%- endset %}
-- A table of an earlier format lacks the last columns.
do {{ extend | literal }};
select {{ fail("'The stored result has other columns or types. Drop it, or choose another name.'") }}
from pg_attribute
where attrelid in ({{ name | literal }}::regclass, 'sqlmine_columns'::regclass) and attnum > 0
group by attnum, attname, atttypid, atttypmod
having count(*) = 1;
drop table sqlmine_columns;
{% endif %}
delete from {{ name }};
insert into {{ name }}{{ ' (%s)' % columns[name] | map('identifier') | join(', ') if not unchecked }}
{{ select }};
analyze {{ name }};

{% endfor %}
{% for name, select in views.items() %}
create or replace view {{ name }} as
{{ select }};
comment on view {{ name }} is {{ comment | literal }};

{% endfor %}
