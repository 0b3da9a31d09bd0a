{# Creates or replaces a stored result, inside a transaction. #}
{% for kind, selects in (('table', tables), ('view', views)) %}
{% for name, select in selects.items() %}
create or replace {{ kind }} {{ name }} as
{{ select }};
comment on {{ kind }} {{ name }} is {{ comment | literal }};

{% endfor %}
{% endfor %}
