{# Creates or refills a stored result, inside a transaction. A table that was swapped in would
   wait for readers, and would look empty to those with an older snapshot. #}
{% for name, select in tables.items() %}
{% if name not in existing %}
create table if not exists {{ name }} as
{{ select }}
with no data;
comment on table {{ name }} is {{ comment | literal }};
{% endif %}
{% if unchecked %}
-- An insert would convert items of another type without a word.
create temp table sqlmine_columns as
{{ select }}
with no data;
select {{ fail("'The stored result has other columns or types. Drop it, or choose another name.'") }}
from pg_attribute
where attrelid in ({{ name | literal }}::regclass, 'sqlmine_columns'::regclass) and attnum > 0
group by attnum, attname, atttypid, atttypmod
having count(*) = 1;
drop table sqlmine_columns;
{% endif %}
delete from {{ name }};
insert into {{ name }}
{{ select }};
analyze {{ name }};

{% endfor %}
{% for name, select in views.items() if name not in existing %}
create or replace view {{ name }} as
{{ select }};
comment on view {{ name }} is {{ comment | literal }};

{% endfor %}
