{# Whether a value of other data is one of the result's. A file has only text, for example. #}
{% from 'macros/names.sql' import as_name %}
{% macro matched(value, how) -%}
{{ lower_case(cast(value, 'text')) if how == 'folded' else as_name(value, 'any') if how == 'text' else value }}
{%- endmacro %}
