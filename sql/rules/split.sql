-- One row per itemset and item of it that could be the consequent: the rest is the antecedent.
select id as itemset, size, count, id as parent, code, {{ xor('id', random_key('code', seed)) }} as antecedent
from (
    -- A join with the positions, unlike unnest, tells the planner that this side is the larger.
    select id, size, count, {{ element('codes', 'position') }} as code
    from {{ ids }}
    cross join {{ numbers_up_to(largest, 'position') }}
    where size > 1 and position <= size{{ ' and ' ~ condition if condition }}
) as members
{% if codes is not none %}
where {{ contains(codes | literal, 'code') }}
{% endif %}
