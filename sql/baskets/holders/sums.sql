-- One row per itemset, with the values of its items' lines in the baskets that hold all of it.
with held as (
    select holders.*, members.code
    from {{ holders }} as holders
    join {{ members }} as members on members.id = holders.id
),
by_item as (
    select id, held.code{% for column in columns %}, coalesce(sum({{ column }}), 0) as {{ column }}{% endfor %}

    from held
    join (
        select *, {{ shift_right('basket', 6) }} as word, {{ word_with_bit(bit_and('basket', 63)) }} as bit from {{ lines }} as lines
    ) as amounts on amounts.code = held.code and amounts.word = held.word
    where {{ bit_and('held.bits', 'amounts.bit') }} <> 0
    group by id, held.code
)
select
    id{% for column in columns %},
    {{ cast('sum(%s)' % column, 'double') }} as {{ column }},
    {{ collect(cast('by_item.' ~ column, 'double'), 'code') }} as {{ column }}_by_item{% endfor %}

from by_item
group by id
