-- One row per segment and each of the {{ n }} rules that have the highest leverage in all segments.
{% from 'output/report/macros.sql' import escaped %}
with totals as (
    select antecedent, consequent, sum(leverage * baskets) as excess, sum(antecedent_count) as chances
    from {{ trend }} as trend
    group by antecedent, consequent
),
-- Of the rules with the same items, the most confident.
bundled as (
    select *, row_number() over (partition by {{ sorted(concat('antecedent', 'consequent')) }} order by chances asc, antecedent asc) as choice
    from totals
),
chosen as (
    select antecedent, consequent, excess
    from bundled
    where choice = 1
    order by excess desc nulls last, antecedent asc, consequent asc
    limit {{ n }}
)
select
    dense_rank() over ({{ one_partition('count') }}order by excess desc nulls last, chosen.antecedent asc, chosen.consequent asc) as line,
    {{ escaped('rule', 70) }} as name,
{% for name in by %}
    trend.{{ name | identifier }} as by_{{ loop.index }},
{% endfor %}
    {{ cast('trend.' ~ measure | identifier, 'double') }} as measure
from {{ trend }} as trend
join chosen on chosen.antecedent = trend.antecedent and chosen.consequent = trend.consequent
order by line asc{% for name in order %}, trend.{{ name | identifier }} asc nulls last{% endfor %}

