{# A value as text that survives a data frame, which makes 812 into 812.0 and gives a date a time. #}
{% macro as_name(value, kind) -%}
{{ exact_text(cast(value, 'text') if kind in ('text', 'enum', 'integer') else "regexp_replace(%s, '([.]0+| 00:00:00)$', '')" % cast(value, 'text')) }}
{%- endmacro %}
