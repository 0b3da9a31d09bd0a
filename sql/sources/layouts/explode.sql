-- One row per element of each basket's array. An empty basket gets a row too, since it counts in N.
select {{ keys.names_with_customer | join(', ') }}, {{ plain_item('item', item.kind) }} as item
from (
    select
        {{ keys.names_with_customer | join(', ') }},
        {{ explode_or_null('items') }} as item
    from {{ arrays }} as arrays
) as lines
