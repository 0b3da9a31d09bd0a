-- The next rules by lift that hold no used-up item, in order, with their items as text.
select
    *,
    {{ sorted(cast(concat('antecedent', 'consequent'), 'texts')) }} as sqlmine_names,
    row_number() over ({{ one_partition('count') }}order by {{ order }}) as sqlmine_place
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
