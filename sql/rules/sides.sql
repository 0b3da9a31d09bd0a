-- One row per rule, with its two sides as items, as text and as codes, and with its three counts.
{% from 'macros/measures.sql' import lift %}
{# `decoded` looks up the item of each code, and its label if there is one. #}
{% set arrays = {'items': 'item', 'labels': 'label'} if features.label else {'items': 'item'} %}
{% set shown = 'labels' if features.label else 'items' %}
{% set columns = ['id', 'codes', 'count'] + features.segment_columns %}
with rules as (
    -- So far a rule is the ids of its itemset and its antecedent. An id is the XOR of its items'
    -- keys, so one more XOR takes the antecedent out and leaves the consequent.
    select antecedent, {{ xor('itemset', 'antecedent') }} as consequent, count, size, consequent_size, known_simpler_confidence
    from {{ confident }} as confident
{% if max_antecedent %}
    where size - consequent_size <= {{ max_antecedent }}
{% endif %}
),
antecedents as (
    select {{ columns | join(', ') }}, items, {{ joined(shown) }} as text
    from (
        {{ decoded(ids, columns, dictionary, arrays) | indent(8) }}
    ) as decoded
),
consequents as (
    select id, codes, count, items, {{ joined(shown) }} as text
    from (
        {{ decoded(possible_consequents, ['id', 'codes', 'count'], dictionary, arrays) | indent(8) }}
    ) as decoded
),
counted as (
    select
        antecedents.items as antecedent,
        consequents.items as consequent,
        concat(antecedents.text, ' => ', consequents.text) as rule,
        rules.count,
        antecedents.count as antecedent_count,
        consequents.count as consequent_count,
        {{ cast(baskets, 'bigint') }} as baskets,
{% if features.by %}
        segment,
{% endif %}
        antecedents.id as antecedent_id,
        consequents.id as consequent_id,
        antecedents.codes as antecedent_codes,
        consequents.codes as consequent_codes,
        rules.size as rule_size,
        consequent_size,
        known_simpler_confidence
    from rules
    join antecedents on antecedents.id = rules.antecedent
    join consequents on consequents.id = rules.consequent
)
select *
from counted
where true
{% if min_lift is not none %}
    and {{ lift() }} >= {{ min_lift | literal }}
{% endif %}
{% if antecedent_codes %}
    and {{ overlaps('antecedent_codes', antecedent_codes | literal) }}
{% endif %}
