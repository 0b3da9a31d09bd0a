{# Items that the user gave as text, as values of the item column's type. #}
{% macro typed(texts, item) -%}
({% for text in texts %}try_cast({{ text | literal }} as {{ item.type }}){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}
