{# Creates or replaces a stored result, inside a transaction. #}
{% for kind, selects in (('table', result.tables), ('view', result.views)) %}
{% for name, select in selects.items() %}
{% if name in result.uncompressed %}
{# Compressing the rules' text would take nearly half of the time, and slow each query of it. Only a
   column that is added can be told so, while the others keep their types and collations. #}
create or replace table {{ name }} as select * exclude ({{ result.uncompressed[name] }}) from ({{ select }}) limit 0;
alter table {{ name }} add column {{ result.uncompressed[name] }} varchar using compression uncompressed;
insert into {{ name }} by name
{% else %}
create or replace {{ kind }} {{ name }} as
{% endif %}
{{ select }};
comment on {{ kind }} {{ name }} is {{ comment | literal }};

{% endfor %}
{% endfor %}
