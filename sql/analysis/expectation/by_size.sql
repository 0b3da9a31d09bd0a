-- One row per rule of a segment where size matters: its consequent's chances, summed over the
-- baskets that hold its antecedent.
{% from 'analysis/expectation/macros.sql' import others_if_holding, others_if_lacking %}
with by_stratum as (
    select antecedent_id, consequent_id, antecedents.group_id as group_id, antecedents.count as baskets, coalesce(wholes.count, 0) as holding
    from (
        select distinct antecedent_id, consequent_id, itemset_id
        from {{ rules }} as rules
        where consequent_id in (select id from {{ chances }})
    ) as rules
    join {{ counts }} as antecedents on antecedents.id = antecedent_id
    left join {{ counts }} as wholes on wholes.id = itemset_id and wholes.group_id = antecedents.group_id
)
select
    antecedent_id,
    consequent_id,
    sum((baskets - holding) * coalesce(if_lacking.chance, 0) + holding * coalesce(if_holding.chance, 0)) as expected_count
from by_stratum
left join {{ chances }} as if_lacking on if_lacking.id = consequent_id and if_lacking.others = {{ others_if_lacking('group_id') }}
left join {{ chances }} as if_holding on if_holding.id = consequent_id and if_holding.others = {{ others_if_holding('group_id') }}
group by antecedent_id, consequent_id
