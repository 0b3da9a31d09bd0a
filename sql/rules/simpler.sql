-- One row per rule with an antecedent of {{ size }}: those found, and those that a longer one holds.
select
    rules.antecedent,
    rules.consequent,
    antecedents.codes as codes,
    {{ ratio('wholes.count', 'antecedents.count') }} as confidence
from (
    select antecedent, consequent from {{ wanted }} where size = {{ size }}
{% if shortened %}
    union distinct
    select shorter, consequent from {{ shortened }} as shortened
{% endif %}
) as rules
join {{ ids }} as antecedents on antecedents.id = rules.antecedent and antecedents.size = {{ size }}
join {{ ids }} as wholes on wholes.id = {{ xor('rules.antecedent', 'rules.consequent') }}
