-- One row per element of each basket's array. An empty basket gets a row too, since it counts in N.
{% from 'sources/macros.sql' import key_names %}
select {{ key_names(keys) }}, {{ plain_item('item', item.kind) }} as item
from (
    select
        {{ key_names(keys) }},
        {{ explode_or_null('items') }} as item
    from {{ arrays }} as arrays
) as lines
