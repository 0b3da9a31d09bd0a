-- One row per node at depth {{ depth }} and word of the baskets that hold all the items up to it.
{% if above %}
select node, words.word as word, {{ bit_and('parents.bits', 'words.bits') }} as bits
from (
    select nodes.node, nodes.code, above.word, above.bits
    from {{ nodes }} as nodes
    join {{ above }} as above on above.node = nodes.parent
    where nodes.depth = {{ depth }}
) as parents
join {{ words }} as words on words.code = parents.code and words.word = parents.word
where {{ bit_and('parents.bits', 'words.bits') }} <> 0
{% else %}
select node, word, bits
from {{ nodes }} as nodes
join {{ words }} as words on words.code = nodes.code
where depth = 1
{% endif %}
