-- One row per itemset with an item that one of two segments never has.
select distinct id
from {{ members }} as members
left join (
    select code from {{ codes }} group by code having count(distinct segment) = 2
) as in_both on in_both.code = members.code
where in_both.code is null
