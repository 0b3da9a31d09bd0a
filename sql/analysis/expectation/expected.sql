-- The same rules, with the count that their baskets' sizes lead one to expect, or else independence.
{% set if_independent = product('antecedent_count', 'consequent_count') ~ ' / baskets' %}
{% if by_size %}
select rules.*, coalesce(by_size.expected_count, {{ if_independent }}) as expected_count, by_size.expected_count is not null as is_adjusted
from {{ rules }} as rules
left join {{ by_size }} as by_size
    on by_size.antecedent_id = rules.antecedent_id and by_size.consequent_id = rules.consequent_id
{% else %}
select *, {{ if_independent }} as expected_count, false as is_adjusted from {{ rules }} as rules
{% endif %}
