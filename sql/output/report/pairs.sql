-- One row per frequent pair that the heat map or the network may show. The network takes pairs from
-- the two sides of a rule, and the lower their `link`, the further they are above chance.
with pairs as (
    select
        one.segment as segment,
        one.code as one,
        other.code as other,
        one.place as one_place,
        other.place as other_place,
        pairs.count as count,
        {{ product('pairs.count', 'one.baskets') }} / {{ product('one.count', 'other.count') }} as lift,
        ({{ product('pairs.count', 'one.baskets') }} - {{ product('one.count', 'other.count') }})
            / sqrt({{ product('one.count', 'other.count') }} * one.baskets) as deviations
    from {{ itemsets }} as pairs
    join {{ items }} as one on one.code = {{ element('codes', 1) }}
    join {{ items }} as other on other.code = {{ element('codes', 2) }}
    where {{ length('codes') }} = 2
),
across_sides as (
    select distinct least(one, other) as one, greatest(one, other) as other
    from (
        select one, {{ explode('consequent') }} as other
        from (select {{ explode('antecedent') }} as one, consequent from {{ rules }}) as lefts
    ) as sides
),
links as (
    select one, other, row_number() over (partition by segment order by deviations desc, one asc, other asc) as link
    from pairs
    join across_sides using (one, other)
    where deviations >= 3
)
select segment, one, other, count, lift, coalesce(link, {{ links + 1 }}) as link
from pairs
left join links using (one, other)
where link <= {{ links }} or greatest(one_place, other_place) <= {{ heat_items }}
