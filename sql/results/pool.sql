-- The next rules by lift that are still open to choice, in order.
select *, row_number() over (order by {{ order }}) as place
from (
    select *
    from (
        select *, {{ sorted('cast(' ~ concat('antecedent', 'consequent') ~ ' as varchar[])') }} as names
        from {{ rules }} as rules
    ) as named
    where {{ still_open }}
    order by {{ order }}
    limit {{ limit }}
) as best
