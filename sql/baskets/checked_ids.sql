-- The same itemsets, unless two of them drew the same id.
select *
from {{ ids }}
where (
    select case when count(distinct {{ id }}) = count(*) then true
        else {{ fail("'Two itemsets drew the same id. Change the threshold a little.'") }} end
    from {{ ids }}
)
