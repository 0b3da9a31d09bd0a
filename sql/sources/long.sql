-- One row per line of a basket: the source has them already.
{% from 'sources/macros.sql' import key_columns %}
select
    {{ key_columns(keys) }},
    {{ plain_item(item.name | identifier, item.kind) }} as item
from {{ rows }} as source
