-- The rows as a sheet can hold them: numbers and text only.
select
{% for column in columns %}
{% set name = column.name | identifier %}
{% if column.kind == 'list' %}
    {{ joined(name) }} as {{ name }},
{% elif column.kind in ('integer', 'number', 'boolean') %}
    {{ name }},
{% else %}
    {{ name }}::varchar as {{ name }},
{% endif %}
{% endfor %}
from {{ rows }}
