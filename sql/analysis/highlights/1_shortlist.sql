-- One row per rule that is worth a closer look, with a number that breaks ties.
{% from 'macros/measures.sql' import is_one_shoppers, leverage, lift, repeats %}
{% set size = 'rule_size' if has_sizes else length('antecedent') ~ ' + ' ~ length('consequent') %}
with possible as (
    select
        {{ 'rules.segment' if features.by else '1' }} as segment,
        antecedent_id, consequent_id, count, antecedent_count, consequent_count, baskets,
        cast({{ size }} as {{ bigint }}) as size,
        {{ repeats(features) }} as repeats
    from {{ rules }} as rules
    where {{ 'consequent_size' if has_sizes else length('consequent') }} = 1
{% if not by_leverage %}
        and {{ lift() }} > 1 and {{ size }} <= {{ largest_compared }}
{% endif %}
{% if not both_directions %}
        -- Of a pair's two rules, the more confident one. DuckDB would be slow to test an OR inside its join.
        and case when {{ size }} = 2 then antecedent_count else 0 end <= consequent_count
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
        least(size, {{ largest_compared }}) as kind,
{% if by_leverage %}
        {{ leverage() }} * baskets as score
{% else %}
        sign(count - guess) * (count * ln(count / guess) - (count - guess)) / repeats as score
{% endif %}
    from guessed
),
-- Arrays are slow to sort, so the codes that break ties come only to the rules that may need them.
lowest_scores as (
    select segment, kind, min(score) as lowest
    from (
        select segment, kind, score, row_number() over (partition by segment, kind order by score desc) as place from scored
    ) as ranked
    where place <= {{ pairs }}
    group by segment, kind
),
tied as (
    select scored.*
    from scored
    join lowest_scores on lowest_scores.segment = scored.segment and lowest_scores.kind = scored.kind
    where score >= lowest
),
placed as (
    select
        tied.*,
        wholes.codes as codes,
        consequents.codes as consequent_codes,
        row_number() over (
            partition by segment, kind
            order by score desc, size asc, wholes.codes asc, consequents.codes desc
        ) as place
    from tied
    join (select id, codes from {{ itemsets }} as itemsets) as wholes on wholes.id = {{ xor('antecedent_id', 'consequent_id') }}
    join (select id, codes from {{ itemsets }} as itemsets) as consequents on consequents.id = consequent_id
)
select
    cast(row_number() over ({{ one_partition('size') }}order by count desc, antecedent_count asc, size asc, codes asc, consequent_codes desc) as {{ integer }}) as candidate,
    segment, antecedent_id, consequent_id, count, antecedent_count, consequent_count, baskets, size, repeats, score, codes
from placed
where place <= case when size = 2 then {{ pairs }} else {{ pairs // 4 }} end
