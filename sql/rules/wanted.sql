-- One row per rule, as ids.
select antecedent_id as antecedent, consequent_id as consequent, {{ length('antecedent_codes') }} as size
from {{ rules }} as rules
