-- One row per itemset with an item that one of two sides never has.
select distinct id
from {{ members }} as members
left join (
    select distinct code from {{ sold[0] }} as in_a where code in (select code from {{ sold[1] }} as in_b)
) as in_both on in_both.code = members.code
where in_both.code is null
