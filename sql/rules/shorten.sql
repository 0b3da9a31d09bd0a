-- One row per rule and item of its antecedent, with the antecedent that lacks that item.
select
    antecedent,
    consequent,
    confidence,
    {{ xor('antecedent', random_key(element('codes', 'position'), seed)) }} as shorter
from {{ rules }} as rules
cross join {{ numbers_up_to(size, 'position') }}
