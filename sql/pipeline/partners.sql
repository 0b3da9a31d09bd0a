-- One row per item and each of its {{ n }} best partners.
{% from 'macros/measures.sql' import leverage, lift %}
with singles as (
    select {{ element('codes', 1) }} as code, count from {{ itemsets }} as itemsets where {{ length('codes') }} = 1
),
directed as (
    select {{ element('codes', 'side') }} as code, {{ element('codes', '3 - side') }} as partner, count
    from {{ itemsets }} as itemsets
    cross join (values (1), (2)) as sides (side)
    where {{ length('codes') }} = 2 and count >= {{ min_count }}
),
counted as (
    select
        directed.*,
        own.count as antecedent_count,
        other.count as consequent_count,
        cast({{ baskets }} as bigint) as baskets
    from directed
    join singles as own on own.code = directed.code
    join singles as other on other.code = directed.partner
{% if codes is not none %}
    where {{ contains(codes | literal, 'directed.code') }}
{% endif %}
),
measured as (
    select
        code,
        partner,
        count,
        {{ ratio('count', 'antecedent_count') }} as confidence,
        {{ lift() }} as lift,
        {{ leverage() }} as leverage
    from counted
),
ranked as (
    select *, row_number() over (partition by code order by {{ order_by }} desc, count desc, partner asc) as rank
    from measured
    where lift {{ '> 1' if settings.min_lift is none else '>= ' ~ settings.min_lift | literal }}
        and confidence >= {{ settings.min_confidence | literal }}
)
select own.item, cast(rank as integer) as rank, other.item as related_item, count, confidence, lift, leverage
{%- if labelled %}, own.label, other.label as related_label{% endif %}

from (select * from ranked where rank <= {{ n }}) as best
join (select code, item{{ ', label' if labelled }} from {{ dictionary }}) as own on own.code = best.code
join (select code, item{{ ', label' if labelled }} from {{ dictionary }}) as other on other.code = best.partner
order by best.code asc, rank asc
