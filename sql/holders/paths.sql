-- One row per itemset and item, the rarest first. A node is the XOR of the random keys so far.
select id, item, depth, node, {{ xor('node', random_key('item', seed)) }} as parent
from (
    select
        id,
        members.item,
        row_number() over path as depth,
        bit_xor({{ random_key('members.item', seed) }}) over path as node
    from {{ members }} as members
    left join {{ rarity }} as rarity on rarity.item = members.item
    window path as (
        partition by id order by coalesce(lines, 0) asc, members.item asc
        rows between unbounded preceding and current row
    )
) as paths
