-- One row per frequent pair and basket that holds it. Later levels only join itemsets that share
-- their rarest item, so a basket's bit can be its position among that item's baskets.
select level.id, pairs.position
-- This keeps a planner from joining each line to every frequent pair of its item first.
from (select * from {{ pairs }} as pairs{{ as_it_stands() }}) as pairs
join {{ level }} as level on level.parent = pairs.parent and level.rank = pairs.rank
where level.extendable
