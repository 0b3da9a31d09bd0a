-- One row per row of the source, with its cell as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{% set cell = item.name | identifier %}
{% set text = 'cast(' ~ cell ~ ' as varchar)' %}
{% set parts %}
coalesce(
        -- Saved as text, a frame's arrays look like ['a', 'b'], and PostgreSQL's like {a,b}.
        case when {{ text }} like '[%]' or {{ text }} like '{{ '{%}' }}'
            then try_cast('[' || {{ text }}[2:-2] || ']' as varchar[]) end,
        {{ split(text, separator | literal) }})
{%- endset %}
select
    {{ key_columns(keys) }},
{% if item.kind == 'list' %}
    {{ cell }}{{ '[:]' if not item.type.endswith('[]') }} as items
{% else %}
    {{ mapped(parts, trimmed('x')) }} as items
{% endif %}
from {{ rows }} as source
