-- One row per rule, as it is stored.
select
    rules.antecedent,
    rules.consequent,
    rule,
    count,
    antecedent_count,
    consequent_count,
    baskets,
    antecedent_id,
    consequent_id,
{% if features.by %}
    segment,
{% endif %}
    {{ 'known_simpler_confidence as ' if not levels }}simpler_confidence{% for column in features.rule_columns %},
    {{ column }}{% endfor %}

{% if not levels %}
from {{ rules }} as rules
{% else %}
-- This keeps a planner from joining on the consequent alone, before the antecedent is there.
from (select * from {{ rules }} as rules{{ as_it_stands() }}) as rules
join (
{% include 'rules/all_levels.sql' %}
) as best on best.antecedent = rules.antecedent_id and best.consequent = rules.consequent_id
{% endif %}
