-- One row per basket and pair of its items, with the basket's position among the rarer one's.
with lines as (
    select basket, rank, position
    from {{ lines }}
    where rank in (select rank from {{ items }} where extendable)
)
select rarer.rank as parent, commoner.rank, rarer.position
from lines as rarer
join lines as commoner on commoner.basket = rarer.basket and commoner.rank < rarer.rank
