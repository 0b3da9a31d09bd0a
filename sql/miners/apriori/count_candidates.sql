-- One row per frequent itemset of {{ size }} items.
-- Items stand rarest first. An itemset's `parent` lacks its last item, its `sibling` lacks the one
-- before, and `rank` is the last item's. It is not `extendable` if that item became optional.
{% from 'miners/apriori/macros.sql' import weighed %}
{% set baskets = weighed('in_both', 'word', is_weighted) %}
with candidates as (
    -- Join: two itemsets that differ only in their last item.
    select a.id as parent, b.id as sibling, b.rank as rank
    from {{ level }} as a
    join {{ level }} as b on b.parent = a.parent and b.rank < a.rank
{% if size > 2 %}
    -- Prune: a and b are frequent subsets. Of the others, the one without the commonest shared
    -- item is the likeliest to be infrequent.
    join {{ level }} as subset on subset.parent = a.sibling and subset.rank = b.rank
{% endif %}
    where a.extendable and b.extendable{{ ' and b.rank < %d' % apart_from if apart_from }}
),
shared as (
    select
        parent,
        sibling,
        rank,
        a.word as word,
{% for lane in range(lanes) %}
        {{ '+ ' if lane }}{{ bit_count(bit_and('a.bits_%d' % lane, 'b.bits_%d' % lane)) }}{{ ' as in_both' if loop.last }}
{% endfor %}
    from candidates
    join {{ words }} as a on a.id = candidates.parent
    join {{ words }} as b on b.id = candidates.sibling and b.word = a.word
)
select parent, sibling, rank, cast(sum({{ baskets }}) as {{ bigint }}) as count
from shared
where in_both > 0
group by parent, sibling, rank
having sum({{ baskets }}) >= {{ min_count }}
