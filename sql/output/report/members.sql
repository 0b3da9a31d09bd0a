-- One row per side that rules have and item of it, with the number of those rules and their best measures.
{% for side in ('antecedent', 'consequent') %}
select side_id, {{ loop.index0 }} as is_right, rules, best_extra, best_confidence, {{ explode('codes') }} as code
from (
    select
        {{ side }}_id as side_id,
        cast(count(*) as {{ bigint }}) as rules,
        max(extra) as best_extra,
        max(confidence) as best_confidence
    from {{ measured }}
    group by {{ side }}_id
) as sides
join (select id, codes from {{ itemsets }} as itemsets) as itemsets on itemsets.id = sides.side_id
{{ 'union all' if loop.first }}
{% endfor %}
