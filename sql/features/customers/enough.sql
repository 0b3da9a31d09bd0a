-- The rules that at least {{ least }} customers have.
select rules.*
from {{ rules }} as rules
join {{ customers }} as tallies on tallies.id = {{ xor('antecedent_id', 'consequent_id') }}
where tallies.customers >= {{ least }}
