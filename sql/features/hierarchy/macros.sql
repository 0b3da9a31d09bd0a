{# A line's item as text, at depth 0, or one of its ancestors as column=value. #}
{% from 'macros/names.sql' import as_name %}
{% macro at_level(lines, depth) -%}
{{ exact_text('(%s || level_%d)' % ((lines.reading.levels[depth - 1] ~ '=') | literal, depth)) if depth else as_name('item', lines.item.kind) }}
{%- endmacro %}
