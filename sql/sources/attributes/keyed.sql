-- One row per row of the source, with its basket key, and its cells in numbered columns.
{% from 'sources/macros.sql' import key_columns %}
select
    {{ key_columns(keys) }}{% for column, cell in cells.items() %},
{% set value = column.name | identifier %}
{% if column == marked %}
    case when not {{ contains(marks | literal, 'lower(%s)' % value) }} then {{ value }} end as {{ cell }}
{%- else %}
    {{ value }} as {{ cell }}
{%- endif %}
{% endfor %}

from {{ rows }} as source
