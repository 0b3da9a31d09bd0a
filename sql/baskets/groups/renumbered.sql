-- One row per basket, with a new number. Its word is named for the first basket in it.
select
    *,
    cast(min(basket) over (partition by group_id, {{ quotient('place', 64) }}) as bigint) * 64 + place % 64 as number
from (
    select *, row_number() over (partition by group_id order by basket asc) - 1 as place
    from {{ baskets }} as baskets
) as placed
