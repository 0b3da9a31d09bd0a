-- One row per row of the source, with its basket key, and its cells in numbered columns.
{% from 'sources/macros.sql' import key_columns %}
select
    {{ key_columns(keys) }}{% for column in columns %},
    {{ column.name | identifier }} as cell_{{ loop.index }}{% endfor %}

from {{ rows }} as source
