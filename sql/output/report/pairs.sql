-- One row per pair of items from the two sides of a rule that the heat map or the network may show.
-- The lower its `link`, the further it is above chance.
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
linked as (
    select pairs.*, row_number() over (partition by segment order by deviations desc, pairs.one asc, pairs.other asc) as link
    from pairs
    join across_sides on across_sides.one = pairs.one and across_sides.other = pairs.other
)
select segment, one, other, count, lift, case when deviations >= 3 then cast(link as {{ bigint }}) else {{ links + 1 }} end as link
from linked
where (link <= {{ links }} and deviations >= 3) or greatest(one_place, other_place) <= {{ heat_items }}
