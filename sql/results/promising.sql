-- One row per rule with one consequent that does better than all its simpler rules.
select *
from {{ rules }} as rules
where {{ length('consequent') }} = 1 and {{ ratio('count', 'antecedent_count') }} > simpler_confidence
