-- One row per rule that the report may hold, with its turn. The highlights come first. Then each item
-- of each segment gets its best rule on either side by two measures, then its second best, and so on.
-- With the first turn come the rules of two items, and those that a sort of the whole table would show.
{% macro best(measure, most, turn, condition='true') %}
    union all
    select antecedent_id, consequent_id, {{ turn }}
    from (
        select antecedent_id, consequent_id from {{ measured }}
        where {{ condition }}
        order by {{ measure }} desc, antecedent_id asc, consequent_id asc
        limit {{ most }}
    ) as best
{% endmacro %}
{% set singles = '(select id from %s as itemsets where %s = 1)' % (itemsets, length('codes')) %}
select antecedent_id, consequent_id, min(turn) as turn
from (
    select antecedent_id, consequent_id, 0 as turn from {{ highlights }}
{% for measure, sides in best_sides.items() %}
{% for side in ('antecedent', 'consequent') %}
    union all
    select antecedent_id, consequent_id, cast(turn as {{ integer }})
    from (
        select
            antecedent_id,
            consequent_id,
            row_number() over (partition by code order by {{ highest_first([measure, 'antecedent_id', 'consequent_id']) }}) as turn
        from {{ measured }} as rules
        join {{ sides }} as sides on sides.side_id = rules.{{ side }}_id
        where is_right = {{ loop.index0 }} and {{ measure }} >= coalesce(lowest, {{ measure }})
    ) as ranked
    where turn <= {{ turns }}
{% endfor %}
{% endfor %}
{{ best('extra', n // 4, 1, 'antecedent_id in %s and consequent_id in %s' % (singles, singles)) }}
{% for measure in ('count', 'lift') %}
{{ best(measure, n // 100, 1) }}
{% endfor %}
{{ best('extra', n, turns + 1) }}
) as candidates
group by antecedent_id, consequent_id
