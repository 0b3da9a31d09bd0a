{# An integer column that lies in a range, as a number from 0. #}
{% macro from_zero(column, values) -%}
cast({{ column }}
{%- if values.start > 0 %} - {{ values.start }}{% elif values.start < 0 %} - cast({{ values.start }} as {{ bigint }}){% endif %} as {{ integer }})
{%- endmacro %}
