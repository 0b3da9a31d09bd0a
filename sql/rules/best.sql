-- One row per rule of a level, with the best confidence among its simpler rules.
{% if below %}
select
    rules.antecedent,
    rules.consequent,
    max(rules.confidence) as confidence,
    max(greatest(below.confidence, below.simpler_confidence)) as simpler_confidence
-- This keeps a planner from joining on the consequent alone, before the shortening.
from (select * from {{ shortened }} as shortened{{ as_it_stands() }}) as rules
join {{ below }} as below on below.antecedent = rules.shorter and below.consequent = rules.consequent
group by rules.antecedent, rules.consequent
{% else %}
-- Only the empty antecedent is simpler, and its confidence is the consequent's support.
select antecedent, consequent, confidence, {{ ratio('consequents.count', baskets) }} as simpler_confidence
from {{ rules }} as rules
join {{ ids }} as consequents on consequents.id = rules.consequent
{% endif %}
