-- One row per line of a basket: the source has them already.
{% from 'sources/macros.sql' import key_columns, spelled %}
select
    {{ key_columns(keys) }},
    {{ plain_item(item.name | identifier, item.kind) }} as item
{%- for name, column in details.items() %},
{% set cell = column.name | identifier %}
{% if name in ('label', 'across') %}
    {{ exact_text(cast(cell, 'text')) }} as {{ name }}
{%- elif name.startswith('value') and column.name in spellings %}
    {{ spelled(cell, spellings[column.name]) }} as {{ name }}
{%- else %}
    {{ cell }} as {{ name }}
{%- endif %}
{% endfor %}

from {{ rows }} as source
