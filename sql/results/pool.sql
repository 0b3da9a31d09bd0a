-- The next rules by lift that hold no used-up item, in order, with their items as text.
{% from 'measures.sql' import lift %}
{% set order = lift() ~ ' desc, count desc, antecedent_count asc, antecedent asc, consequent asc' %}
select
    *,
    {{ sorted(cast(concat('antecedent', 'consequent'), 'texts')) }} as names,
    row_number() over ({{ one_partition('count') }}order by {{ order }}) as place
from (
    select *
    from {{ rules }} as rules
    where true
{% for side in ('antecedent', 'consequent') if used_up %}
        and not {{ overlaps(cast(side, 'texts'), used_up | literal) }}
{% endfor %}
    order by {{ order }}
    limit {{ limit }}
) as best
