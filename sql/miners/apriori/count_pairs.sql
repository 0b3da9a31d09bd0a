-- One row per frequent pair. An item's id in level 1 is its rank.
select parent, counts.rank as sibling, counts.rank, counts.count
from (
    select parent, rank, cast(count(*) as {{ bigint }}) as count
    from {{ pairs }} as pairs
    group by parent, rank
    having count(*) >= {{ min_count }}
) as counts
-- A join, unlike a condition, is not moved below the count, where it would see every line's pairs.
join (select rank from {{ items }} where extendable) as items on items.rank = counts.rank
