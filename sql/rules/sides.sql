-- One row per rule, with its two sides as items and their counts.
{% from 'measures.sql' import lift %}
with rules as (
{% for level in levels %}
    select antecedent, {{ xor('itemset', 'antecedent') }} as consequent, count from {{ level }}
{% if settings.max_antecedent %}
    where size <= {{ settings.max_antecedent + loop.index }}
{% endif %}
{{ '    union all' if not loop.last }}
{% endfor %}
),
{% for side in ('antecedent', 'consequent') %}
{% set itemsets = ids if side == 'antecedent' else '(select * from %s where size <= %d)' % (ids, levels | length) %}
{{ side }}s as (
    select id, codes, count, items, {{ joined('items') }} as text
    from (
        {{ decoded(itemsets, ['id', 'codes', 'count'], dictionary, {'items': 'item'}) | indent(8) }}
    ) as decoded
),
{% endfor %}
counted as (
    select
        antecedents.items as antecedent,
        consequents.items as consequent,
        concat(antecedents.text, ' => ', consequents.text) as rule,
        rules.count,
        antecedents.count as antecedent_count,
        consequents.count as consequent_count,
        {{ cast(baskets, 'bigint') }} as baskets,
        antecedents.id as antecedent_id,
        consequents.id as consequent_id,
        antecedents.codes as antecedent_codes,
        consequents.codes as consequent_codes
    from rules
    join antecedents on antecedents.id = rules.antecedent
    join consequents on consequents.id = rules.consequent
{% if antecedent_codes is not none %}
    where {{ overlaps('antecedents.codes', antecedent_codes | literal) }}
{% endif %}
)
select *
from counted
{% if settings.min_lift is not none %}
where {{ lift() }} >= {{ settings.min_lift | literal }}
{% endif %}
