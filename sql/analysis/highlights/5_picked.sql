-- One row per highlight: the rule as it is stored, and how it was judged.
{% from 'macros/measures.sql' import lift %}
{% set unknown = cast('null', 'double') %}
select
    antecedent, consequent, rule, count, antecedent_count, consequent_count, baskets, antecedent_id, consequent_id,
{% for column in features.segment_columns[:1] + features.rule_columns %}
    {{ column }},
{% endfor %}
    {{ 'expected_count' if has_baskets else unknown }} as expected_count,
    {{ 'case when is_adjusted then count / expected_count else %s end' % lift() if has_baskets else unknown }} as adjusted_lift,
    p_value,
    adjusted_p_value,
    {{ cast('adjusted_p_value <= ' ~ alpha | literal, 'boolean') }} as significant,
    cast(ranks.rank as {{ integer }}) as rank,
    cast(nullif(ranks.place, 0) as {{ integer }}) as place
from {{ rules }} as rules
{% if ranks %}
join (
    select antecedent_id as ranked_antecedent, consequent_id as ranked_consequent, rank, place, expected_count, is_adjusted, p_value, adjusted_p_value
    from {{ ranks }}
) as ranks on ranked_antecedent = antecedent_id and ranked_consequent = consequent_id
{% if antecedents %}
where antecedent_id in ({{ antecedents | join(', ') }})
{% endif %}
{% else %}
cross join (select {{ unknown }} as p_value, {{ unknown }} as adjusted_p_value, 0 as rank, 0 as place) as ranks
where false
{% endif %}
