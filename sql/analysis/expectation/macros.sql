{# A basket's `others` are its items besides a consequent: its size if it lacks that, else one fewer.
   From 16 up they are grouped, four groups to a doubling. A stratum is the baskets that agree in
   both numbers. Its `group_id` is their sum plus 1, from which each of them can be had again. #}
{% macro grouped(items) -%}
case when {{ items }} < 16 then {{ items }} else cast(floor(4 * ln({{ items }}) / ln(2) + 1e-9) as {{ bigint }}) end
{%- endmacro %}
{% macro stratum(size) %}{{ grouped(size) }} + {{ grouped(size ~ ' - 1') }} + 1{% endmacro %}
{% macro others_if_lacking(stratum) %}{{ quotient(stratum, 2) }}{% endmacro %}
{% macro others_if_holding(stratum) %}{{ quotient('(%s - 1)' % stratum, 2) }}{% endmacro %}
