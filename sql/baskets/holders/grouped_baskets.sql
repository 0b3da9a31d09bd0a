-- One row per basket, with a new number, so that each word of 64 baskets holds those of one group
-- only and its bits can be counted at once. A word is named for the first basket in it.
select
    *,
    cast(min(basket) over (partition by group_id, {{ quotient('place', 64) }}) as {{ bigint }}) * 64 + place % 64 as number
from (
    select basket, group_id, row_number() over (partition by group_id order by basket asc) - 1 as place
    from {{ baskets }} as baskets
) as placed
