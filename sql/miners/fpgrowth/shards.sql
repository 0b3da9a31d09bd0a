-- One row per basket and shard that needs it. A shard finds the itemsets whose rarest item is in
-- its range of ranks, so it needs the baskets with such an item, without the items rarer still.
with baskets as (
    select basket % {{ parts }} as part, {{ collect('rank') }} as ranks
    from {{ pairs }} as pairs
    group by basket
),
shards (first_rank, last_rank) as (
    values {% for items in shards %}({{ items.start + 1 }}, {{ items.stop }}){{ ', ' if not loop.last }}{% endfor %}

)
select part, first_rank, last_rank, {{ filtered('ranks', 'x <= last_rank' ~ (' and (x < %d or x >= first_rank)' % apart_from if apart_from else '')) }} as ranks
from baskets
join shards on {{ length(filtered('ranks', 'x between first_rank and last_rank')) }} > 0
