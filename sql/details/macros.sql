{# A line's item as text, at depth 0, or one of its ancestors as column=value. #}
{% macro at_level(levels, depth) -%}
{{ exact_text('(%s || %s)' % ((levels[depth - 1] ~ '=') | literal, cast('level_%d' % depth, 'text')) if depth else cast('item', 'text')) }}
{%- endmacro %}
