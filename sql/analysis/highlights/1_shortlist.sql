-- One row per rule that is worth a closer look, with a number that breaks ties.
{% from 'macros/measures.sql' import is_one_shoppers, leverage, lift, repeats %}
{% set ties = 'count desc, antecedent_count asc, antecedent asc, consequent asc' %}
with possible as (
    select
        {{ 'rules.segment' if features.by else '1' }} as segment,
        antecedent, consequent, antecedent_id, consequent_id, count, antecedent_count, consequent_count, baskets,
        cast({{ length('antecedent') }} + 1 as bigint) as size,
        {{ repeats(features) }} as repeats
    from {{ rules }} as rules
    where {{ length('consequent') }} = 1
{% if not by_leverage %}
        and {{ lift() }} > 1
{% endif %}
{% if not both_directions %}
        -- Of a pair's two rules, the more confident one.
        and ({{ length('antecedent') }} > 1 or antecedent_count <= consequent_count)
{% endif %}
{% if features.customer %}
        and not {{ is_one_shoppers() }}
{% endif %}
{% if skipped_segments %}
        and segment not in ({{ skipped_segments | join(', ') }})
{% endif %}
),
-- Each item of the antecedent hints at a larger basket, and so at more chances of the consequent.
guessed as (
    select
        possible.*,
        antecedent_count * (1 - power(1 - {{ ratio('consequent_count', 'baskets') }}, 1 + (size - 1) * {{ 'coalesce(spread, 0)' if spreads else 0 }})) as guess
    from possible
{% if spreads %}
    left join {{ spreads }} as spreads on spreads.segment = possible.segment
{% endif %}
),
scored as (
    select
        *,
{% if by_leverage %}
        {{ leverage() }} * baskets as score
{% else %}
        sign(count - guess) * (count * ln(count / guess) - (count - guess)) / repeats as score
{% endif %}
    from guessed
),
placed as (
    select
        *,
        row_number() over (
            partition by segment, least(size, {{ largest_compared }})
            order by size > {{ largest_compared }} asc, score desc, {{ ties }}
        ) as place
    from scored
)
select
    cast(row_number() over ({{ one_partition('size') }}order by placed.count desc, antecedent_count asc, segment asc, size asc, antecedent asc, consequent asc) as integer) as candidate,
    segment, antecedent_id, consequent_id, placed.count, antecedent_count, consequent_count, baskets, size, repeats, score, codes
from (select * from placed where place <= {{ pairs }}) as placed
join (select id, codes from {{ itemsets }} as itemsets) as wholes on wholes.id = {{ xor('antecedent_id', 'consequent_id') }}
where size = 2 or place <= {{ pairs // 4 }}
