-- One row per basket and pair of its items, with the basket's position among the rarer one's.
with lines as (
    select basket, item, position
    from {{ lines }}
    where item in (select item from {{ items }} where extendable)
)
select rarer.item as parent, commoner.item, rarer.position
from lines as rarer
join lines as commoner on commoner.basket = rarer.basket and commoner.item < rarer.item
