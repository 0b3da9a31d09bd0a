-- One row per itemset and item, the rarest first. A node is the XOR of the random keys so far.
{% set path = 'partition by id order by coalesce(lines, 0) asc, members.code asc' %}
select id, code, depth, node, {{ xor('node', random_key('code', seed)) }} as parent
from (
    select
        id,
        members.code,
        row_number() over ({{ path }}) as depth,
        {{ xor_of_all(random_key('members.code', seed)) }} over ({{ path }} rows between unbounded preceding and current row) as node
    from {{ members }} as members
    left join {{ rarity }} as rarity on rarity.code = members.code
) as paths
