{# Creates or replaces a stored result, inside a transaction. #}
{% for kind, selects in (('table', tables), ('view', views)) %}
{% for name, select in selects.items() %}
{% if columns is defined and name in columns %}
{# Compressing the rules' text would take nearly half of the time, and slow every query of it. #}
create or replace table {{ name }} (
{% for column in columns[name] %}
    {{ column.name | identifier }} {{ column.type }}{{ ' using compression uncompressed' if column.name == 'rule' }}{{ ',' if not loop.last }}
{% endfor %}
);
insert into {{ name }}
{% else %}
create or replace {{ kind }} {{ name }} as
{% endif %}
{{ select }};
comment on {{ kind }} {{ name }} is {{ comment | literal }};

{% endfor %}
{% endfor %}
