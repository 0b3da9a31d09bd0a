{# Whether a value of other data is one of the result's. A file has only text, for example. #}
{% macro matched(value, how) -%}
{{ lower_case(cast(value, 'text')) if how == 'folded' else exact_text(cast(value, 'text')) if how == 'text' else value }}
{%- endmacro %}
