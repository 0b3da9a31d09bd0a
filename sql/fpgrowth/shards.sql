-- One row per basket and shard that needs it. A shard finds the itemsets whose rarest item is in
-- its range of ranks, so it needs the baskets with such an item, without the items rarer still.
with baskets as (
    select basket % {{ parts }} as part, {{ collect('item') }} as items
    from {{ pairs }} as pairs
    group by basket
),
shards (first_rank, last_rank) as (
    values {% for items in shards %}({{ items.start + 1 }}, {{ items.stop }}){{ ', ' if not loop.last }}{% endfor %}

)
select part, first_rank, last_rank, {{ filtered('items', 'x <= last_rank') }} as items
from baskets
join shards on {{ length(filtered('items', 'x between first_rank and last_rank')) }} > 0
