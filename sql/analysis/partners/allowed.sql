-- The pairs that were asked for, as rules.
{% set features = found.features %}
with singles as (
    select id, singles.count as baskets_with_it{% for column in ('across', 'same') if features[column] %}, {{ column }}{% endfor %}

    from (
{% include 'analysis/partners/singles.sql' %}

    ) as singles
    join {{ found.dictionary }} as dictionary on dictionary.code = singles.id
)
select
    pairs.*,
    1 as segment,
    own.id as antecedent_id,
    other.id as consequent_id,
    {{ shift_left('least(own.id, other.id)', 31) }} + greatest(own.id, other.id) as itemset_id,
    own.baskets_with_it as antecedent_count,
    other.baskets_with_it as consequent_count,
    cast({{ baskets }} as {{ bigint }}) as baskets
from {{ pairs }} as pairs
-- Every item has its row. After an inner join DuckDB would expect few pairs, and hash all of them.
left join singles as own on own.id = pairs.code
left join singles as other on other.id = pairs.partner
where true
{% if codes is not none %}
    and pairs.code in ({{ codes | join(', ') }})
{% endif %}
{% if features.across %}
    and not coalesce({{ overlaps('own.across', 'other.across') }}, false)
{% endif %}
{% if features.same %}
    and {{ overlaps('own.same', 'other.same') }}
{% endif %}
