-- One row per element of each row's array. An empty basket gets a row too, since it counts in N.
select key_1, {{ explode('case when ' ~ length('items') ~ ' > 0 then items else array[null] end') }} as item
from (
    select row_number() over () as key_1, {{ item.name | identifier }} as items
    from {{ source }} as source
) as numbered
