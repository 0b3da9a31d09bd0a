-- One row per common item and stratum: its baskets there, and at most what chance it has there.
{% from 'analysis/expectation/macros.sql' import others_if_holding, others_if_lacking %}
{% if counts %}
select
    singles.id as id,
    strata.group_id as group_id,
    strata.baskets,
    coalesce(counts.count, 0) as count,
    greatest(coalesce(if_lacking.chance, 0), coalesce(if_holding.chance, 0)) as chance
from {{ singles }} as singles
join {{ strata }} as strata on strata.segment = singles.segment
left join {{ counts }} as counts on counts.id = singles.id and counts.group_id = strata.group_id
left join {{ chances }} as if_lacking on if_lacking.id = singles.id and if_lacking.others = {{ others_if_lacking('strata.group_id') }}
left join {{ chances }} as if_holding on if_holding.id = singles.id and if_holding.others = {{ others_if_holding('strata.group_id') }}
{% else %}
select id, 0 as group_id, {{ baskets }} as baskets, count, {{ ratio('count', baskets) }} as chance from {{ singles }}
{% endif %}
