-- One row per rule, with its counts and measures in two segments.
{% from 'macros/measures.sql' import lift %}
select
    a.antecedent as antecedent,
    a.consequent as consequent,
    a.rule as rule,
    a.antecedent_id as antecedent_id,
    {{ xor('a.antecedent_id', 'a.consequent_id') }} as itemset_id,
{% for column in ('count', 'antecedent_count', 'consequent_count', 'support', 'confidence', 'lift') %}
    a.{{ column }} as {{ column }}_a,
    b.{{ column }} as {{ column }}_b,
{% endfor %}
    b.confidence - a.confidence as difference,
    a.in_a as in_a,
    a.in_b as in_b,
    cast(unsold.id is not null as boolean) as item_not_sold
{% for side, rules in (('a', a), ('b', b)) %}
{{ 'from' if loop.first else 'join' }} (
    select
        *,
        {{ ratio('count', 'nullif(baskets, 0)') }} as support,
        {{ ratio('count', 'nullif(antecedent_count, 0)') }} as confidence,
        {{ lift(counts_may_be_0=true) }} as lift
    from {{ rules }} as rules
) as {{ side }}
{% endfor %}
    on b.antecedent_id = a.antecedent_id and b.consequent_id = a.consequent_id
left join {{ unsold }} as unsold on unsold.id = {{ xor('a.antecedent_id', 'a.consequent_id') }}
