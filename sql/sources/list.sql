-- One row per row of the source, with its cell as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{% set cell = item.name | identifier %}
{% set text = cast(cell, 'text') %}
{% set parts %}
coalesce(
        -- Saved as text, a frame's arrays look like ['a', 'b'], and PostgreSQL's like {a,b}.
        case when {{ text }} like '[%]' or {{ text }} like '{{ '{%}' }}'
            then {{ listed('substr(%s, 2, length(%s) - 2)' % (text, text)) }} end,
        {{ split(text, separator | literal) }})
{%- endset %}
select
    {{ key_columns(keys) }},
{% if item.kind == 'list' %}
    {{ any_length(cell, item.type) }} as items
{% else %}
    {{ mapped(parts, trimmed('x')) }} as items
{% endif %}
from {{ rows }} as source
