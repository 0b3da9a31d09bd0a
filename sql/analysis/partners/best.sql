-- One row per item and each of its {{ wanted.n }} best partners.
{% from 'macros/measures.sql' import leverage, lift %}
{% set further = (['expected_count', 'adjusted_lift'] if wanted.substitutes else []) + (['customers'] if features.customer else []) %}
{# Rounded, as engines add the expected counts in different orders. #}
{% set merits = ['floor((expected_count - count) * 1e6 + 0.5)', '-count'] if wanted.substitutes else [wanted.order_by, 'count'] %}
with measured as (
    select
        code,
        partner,
        count,
{% for column in further %}
        {{ 'count / expected_count as ' if column == 'adjusted_lift' }}{{ column }},
{% endfor %}
        {{ ratio('count', 'antecedent_count') }} as confidence,
        {{ lift() }} as lift,
        {{ leverage() }} as leverage
    from {{ pairs }} as pairs
),
ranked as (
    select *, row_number() over (partition by code order by {{ highest_first(merits + ['-partner']) }}) as rank from measured
)
select own.item as item, cast(rank as {{ integer }}) as rank, other.item as related_item, count, confidence, lift, leverage
{%- if features.label %}, own.label as label, other.label as related_label{% endif %}
{%- for column in further %}, {{ column }}{% endfor %}

from (select * from ranked where rank <= {{ wanted.n }}) as best
join (select code, item{{ ', label' if features.label }} from {{ dictionary }}) as own on own.code = best.code
join (select code, item{{ ', label' if features.label }} from {{ dictionary }}) as other on other.code = best.partner
order by best.code asc, rank asc
