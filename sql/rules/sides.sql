-- One row per rule, with its two sides as items, as text and as codes, and with its three counts.
{% from 'macros/measures.sql' import lift %}
{% from 'rules/macros.sql' import listed_rules %}
{# `decoded` looks up the item of each code, and its label if there is one. #}
{% set arrays = {'items': 'item', 'labels': 'label'} if features.label else {'items': 'item'} %}
{% set shown = 'labels' if features.label else 'items' %}
{% set columns = ['id', 'codes', 'count'] + features.segment_columns %}
{% set unknown = cast('null', 'double') %}
{% if listed %}
{% set columns = columns + ['rule_codes', 'rule_counts'] + ['simpler'] * has_simpler_confidence %}
{% set possible_antecedents = '(select * from %s where %s > 0)' % (listed, length('rule_codes')) %}
{% endif %}
{# The limit tells the planner that single items are the smaller side of their join. #}
{% set possible_consequents = '(select * from %s where size <= %d%s)' % (ids, widest, ' limit %d' % dictionary.rows if listed else '') %}
with antecedents as (
    select {{ columns | join(', ') }}, items, {{ joined(shown) }} as text
    from (
        {{ decoded(possible_antecedents if listed else ids, columns, dictionary, arrays) | indent(8) }}
    ) as decoded
),
consequents as (
    select id, codes, count, items, {{ joined(shown) }} as text
    from (
        {{ decoded(possible_consequents, ['id', 'codes', 'count'], dictionary, arrays) | indent(8) }}
    ) as decoded
),
rules as (
    select
        antecedents.id as id, antecedents.codes as codes, antecedents.count as antecedent_count, items, text,
{% for column in features.segment_columns %}
        {{ column }},
{% endfor %}
{% if listed %}
        -- Each antecedent lists its rules, whose consequents are one code each.
        {{ listed_rules('consequent') | indent(8) }},
        1 as consequent_size,
        {{ explode('simpler') if has_simpler_confidence else unknown }} as known_simpler_confidence
    from antecedents
{% else %}
        -- So far a rule is the ids of its itemset and its antecedent. An id is the XOR of its items'
        -- keys, so one more XOR takes the antecedent out and leaves the consequent.
        {{ xor('itemset', 'antecedent') }} as consequent,
        confident.count as count,
        size,
        consequent_size,
        {{ unknown }} as known_simpler_confidence
    from (
{% for size, level in levels.items() %}
        select itemset, antecedent, count, size, {{ size }} as consequent_size from {{ level }}{{ ' union all' if not loop.last }}
{% endfor %}
    ) as confident
    join antecedents on antecedents.id = confident.antecedent
{% endif %}
),
counted as (
    select
        rules.items as antecedent,
        consequents.items as consequent,
        concat(rules.text, ' => ', consequents.text) as rule,
        rules.count,
        antecedent_count,
        consequents.count as consequent_count,
        {{ cast(baskets, 'bigint') }} as baskets,
{% if features.by %}
        segment,
{% endif %}
        rules.id as antecedent_id,
        consequents.id as consequent_id,
        rules.codes as antecedent_codes,
        consequents.codes as consequent_codes,
        rules.size as rule_size,
        consequent_size,
        known_simpler_confidence
    from rules
    join consequents on {{ element('consequents.codes', 1) if listed else 'consequents.id' }} = rules.consequent
{% if max_antecedent %}
    where size - consequent_size <= {{ max_antecedent }}
{% endif %}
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
