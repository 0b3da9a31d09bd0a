{# A value as text that survives a data frame, which makes 812 into 812.0 and gives a date a time.
   In a script the kind is empty, and the engine tells whether the value is text. #}
{% macro as_name(value, kind) -%}
{% set text = cast(value, 'text') %}
{% set tidied = replaced(text, '([.]0+| 00:00:00([.]0+)?)$', '') %}
{{ exact_text(text if kind in ('text', 'enum', 'integer') else tidied if kind else 'case when %s then %s else %s end' % (is_text(value), text, tidied)) }}
{%- endmacro %}
