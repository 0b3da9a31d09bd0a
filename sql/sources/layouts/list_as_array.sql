-- One row per row of the source, whose cell is an array of items already.
{% from 'sources/macros.sql' import key_columns %}
select {{ key_columns(keys) }}, {{ any_length(item.name | identifier, item.type) }} as items
from {{ rows }} as source
