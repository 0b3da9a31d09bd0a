-- One row per itemset, with the values of its items' lines in the baskets that hold all of it.
select id{% for column in columns %}, {{ cast('coalesce(sum(%s), 0)' % column, 'double') }} as {{ column }}{% endfor %}

from (
    select holders.*, members.code
    from {{ holders }} as holders
    join {{ members }} as members on members.id = holders.id
) as held
join {{ amounts }} as amounts on amounts.code = held.code and amounts.word = held.word
where {{ bit_and('held.bits', 'amounts.bit') }} <> 0
group by id
