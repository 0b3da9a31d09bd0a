-- One row per rule and item of its antecedent, with the antecedent that lacks that item.
select
    antecedent,
    consequent,
    confidence,
    {{ xor('antecedent', random_key(element('codes', 'position'), seed)) }} as shorter
from {{ rules }} as rules
cross join (values {% for position in range(1, size + 1) %}({{ position }}){{ ', ' if not loop.last }}{% endfor %}) as positions (position)
