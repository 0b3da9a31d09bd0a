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
{% set columns = ['id', 'codes', 'count'] + (features.carried if side == 'antecedent' else []) %}
{% set arrays = {'items': 'item', 'labels': 'label'} if features.label else {'items': 'item'} %}
{{ side }}s as (
    select {{ columns | join(', ') }}, items, {{ joined(arrays | last) }} as text
    from (
        {{ decoded(itemsets, columns, dictionary, arrays) | indent(8) }}
    ) as decoded
),
{% endfor %}
{% if features.across %}
groups as (
    select id, {{ collect('name') }} as names
    from (
        select distinct id, name
        from (select id, {{ explode('codes') }} as code from {{ ids }}) as members
        join (select code, {{ explode('across') }} as name from {{ dictionary }}) as named using (code)
    ) as held
    group by id
),
{% endif %}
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
        consequents.codes as consequent_codes
    from rules
    join antecedents on antecedents.id = rules.antecedent
    join consequents on consequents.id = rules.consequent
{% if features.across %}
    left join groups as one on one.id = rules.antecedent
    left join groups as other on other.id = rules.consequent
{% endif %}
    where {{ overlaps('antecedents.codes', sides.antecedent | literal) if sides.antecedent else 'true' }}
{% if features.across %}
        and not coalesce({{ overlaps('one.names', 'other.names') }}, false)
{% endif %}
)
select *
from counted
{% if settings.min_lift is not none %}
where {{ lift() }} >= {{ settings.min_lift | literal }}
{% endif %}
