-- One row per basket and pair of its items, with the basket's position among the rarer one's.
select rank as parent, {{ explode('commoner') }} as rank, position
from {{ lines }}
where rank in (select rank from {{ items }} where extendable)
