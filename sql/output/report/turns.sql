-- One row per rule that the report may hold, with its turn. The highlights come first. Then each item
-- of each segment gets its best rule on either side by two measures, then its second best, and so on.
select antecedent_id, consequent_id, min(turn) as turn
from (
    select antecedent_id, consequent_id, 0 as turn from {{ highlights }}
{% for measure in ('extra', 'confidence') %}
    union all
    select antecedent_id, consequent_id, cast(turn as {{ integer }})
    from (
        select
            antecedent_id,
            consequent_id,
            row_number() over (partition by code, is_right order by {{ highest_first([measure, 'antecedent_id', 'consequent_id']) }}) as turn
        from {{ members }}
    ) as ranked
    where turn <= {{ turns }}
{% endfor %}
    union all
    select antecedent_id, consequent_id, {{ turns + 1 }}
    from (
        select antecedent_id, consequent_id from {{ members }}
        where is_right = 1
        order by extra desc, antecedent_id asc, consequent_id asc
        limit {{ n }}
    ) as best_of_all
) as candidates
group by antecedent_id, consequent_id
