{# The columns that identify a row's basket: those that were named, or else the row's position.
   Its customer travels with them. #}
{% macro key_columns(keys) -%}
{% for key in keys.by %}{{ plain_item(key.name | identifier, key.kind) }} as by_{{ loop.index }}, {% endfor %}
{%- for key in keys.basket %}{{ key.name | identifier }} as key_{{ loop.index }}{{ ', ' if not loop.last }}{% else %}{{ row_id() }} - 1 as key_1{% endfor %}
{%- if keys.customer %}, {{ keys.customer.name | identifier }} as customer{% endif %}
{%- endmacro %}

{# A one-hot cell of text as a quantity, if it is one. #}
{% macro quantity(text) %}{{ try_number("replace(%s, ',', '.')" % text) }}{% endmacro %}

{% macro cells_as_text(columns) -%}
{% set cells %}{% for column in columns %}{{ cast(column.name | identifier, 'text') }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{{ array_of(cells) }}
{%- endmacro %}
