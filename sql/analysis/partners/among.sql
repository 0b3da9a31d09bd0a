-- The pairs that passed their test.
select pairs.*
from {{ pairs }} as pairs
join {{ passed }} as passed on passed.antecedent_id = pairs.antecedent_id and passed.consequent_id = pairs.consequent_id
