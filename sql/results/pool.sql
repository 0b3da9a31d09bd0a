-- The next rules by lift that hold no used-up item, in order, with their items as text.
select
    *,
    {{ sorted('cast(' ~ concat('antecedent', 'consequent') ~ ' as varchar[])') }} as names,
    row_number() over (order by {{ order }}) as place
from (
    select *
    from {{ rules }} as rules
    where true
{% for side in ('antecedent', 'consequent') if used_up %}
        and not {{ overlaps('cast(' ~ side ~ ' as varchar[])', used_up | literal) }}
{% endfor %}
    order by {{ order }}
    limit {{ limit }}
) as best
