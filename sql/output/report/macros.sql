{# Plotly reads a few HTML tags in its text, so text that is only text needs escaping. #}
{% macro escaped(text, longest) -%}
replace(replace(replace(
        case when {{ characters(text) }} > {{ longest }} then concat({{ text_from(text, 1, longest - 1) }}, {{ ellipsis() }}) else {{ text }} end,
        '&', '&amp;'), '<', '&lt;'), '>', '&gt;')
{%- endmacro %}
