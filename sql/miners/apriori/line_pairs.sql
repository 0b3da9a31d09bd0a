-- One row per basket and pair of its items, with the basket's position among the rarer one's.
with lines as (
    select * from {{ lines }} where rank in (select rank from {{ items }} where extendable)
)
{% if has_lists %}
select rank as parent, {{ explode('commoner') }} as rank, position from lines
{% else %}
select rarer.rank as parent, commoner.rank as rank, rarer.position
from lines as rarer
join lines as commoner on commoner.basket = rarer.basket and commoner.rank < rarer.rank
{% if apart_from %}
where commoner.rank < {{ apart_from }}
{% endif %}
{% endif %}
