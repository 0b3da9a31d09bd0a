-- One row per node at depth {{ depth }} and word of the baskets that hold all the items up to it.
{% if above %}
select node, words.word, parents.bits & words.bits as bits
from (
    select nodes.node, nodes.item, above.word, above.bits
    from {{ nodes }} as nodes
    join {{ above }} as above on above.node = nodes.parent
    where nodes.depth = {{ depth }}
) as parents
join {{ words }} as words on words.item = parents.item and words.word = parents.word
where parents.bits & words.bits <> 0
{% else %}
select node, word, bits
from {{ nodes }} as nodes
join {{ words }} as words on words.item = nodes.item
where depth = 1
{% endif %}
