{# Creates or refills a stored result, inside a transaction. A table that was swapped in would
   wait for readers, and would look empty to those with an older snapshot. #}
{% for name, select in tables.items() %}
{% if name not in existing %}
create table if not exists {{ name }} as
{{ select }}
with no data;
comment on table {{ name }} is {{ comment | literal }};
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
