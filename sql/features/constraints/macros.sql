{# Items that the user gave as text, as values of the item column's type, where that is known. #}
{% macro typed(texts, item) -%}
({% for text in texts %}{{ try_cast(text | literal, item.type) if item.type else text | literal }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}
