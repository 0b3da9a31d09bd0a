-- One row per consequent and number of other items: the share of such baskets that hold it.
{% from 'analysis/expectation/macros.sql' import others_if_holding, others_if_lacking %}
with by_stratum as (
    select consequents.id as id, strata.group_id as group_id, strata.baskets as baskets, coalesce(counts.count, 0) as holding
    from (
        select distinct consequent_id as id, segment
        from {{ rules }} as rules
        where segment in (select segment from {{ spreads }})
    ) as consequents
    join {{ strata }} as strata on strata.segment = consequents.segment
    left join {{ counts }} as counts on counts.id = consequents.id and counts.group_id = strata.group_id
),
by_others as (
    select id, {{ others_if_lacking('group_id') }} as others, baskets - holding as baskets, 0 as holding from by_stratum
    union all
    select id, {{ others_if_holding('group_id') }}, holding, holding from by_stratum where holding > 0
)
select id, others, {{ ratio('sum(holding)', 'nullif(sum(baskets), 0)') }} as chance
from by_others
group by id, others
having sum(holding) > 0
