-- The next rules by lift that can still be picked, in order, with their items as text.
{% from 'macros/measures.sql' import lift %}
{% from 'analysis/highlights/macros.sql' import still_open %}
{% set order = lift() ~ ' desc, count desc, antecedent_count asc, antecedent asc, consequent asc' %}
select *, row_number() over ({{ one_partition('count') }}order by {{ order }}) as place
from (
    select *
    from (
        select *, {{ sorted(cast(concat('antecedent', 'consequent'), 'texts')) }} as names
        from {{ rules }} as rules
    ) as named
    where {{ still_open(used_up, picked) }}
    order by {{ order }}
    limit {{ limit }}
) as best
