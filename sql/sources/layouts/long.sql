-- One row per line of a basket: the source has them already.
{% from 'sources/macros.sql' import key_columns %}
{% from 'sources/cell_types/spelled.sql' import spelled %}
{% from 'macros/names.sql' import as_name %}
select
    {{ key_columns(keys) }},
    {{ plain_item(item.name | identifier, item.kind) }} as item
{%- for name, column in details.items() %},
{% set cell = column.name | identifier %}
{% if not name.startswith('value') %}
    {{ as_name(cell, column.kind) }} as {{ name }}
{%- elif column.name in spellings %}
    {{ spelled(cell, spellings[column.name]) }} as {{ name }}
{%- else %}
{# PostgreSQL sums real in single precision, unless it is multiplied, and cannot make money a double. #}
{% set cell = cell if column.type else '(%s * 1)' % cell %}
{% set cell = cast(cell, {'real': 'double', 'money': 'numeric'}[column.type]) if column.type in ('real', 'money') else cell %}
    case when not {{ is_nan(cell) }} then {{ cell }} end as {{ name }}
{%- endif %}
{% endfor %}

from {{ rows }} as source
