-- One row per rule that was found. The levels also hold simpler ones that were not.
select antecedent, consequent, simpler_confidence
from (
{% include 'rules/all_levels.sql' %}
) as best
join {{ wanted }} as wanted using (antecedent, consequent)
