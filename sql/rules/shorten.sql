-- One row per rule and item of its antecedent, with the antecedent that lacks that item.
{# With no seed, the codes are the items' keys already. #}
{% set code = element('codes', 'position') %}
select
    antecedent,
    consequent,
    confidence,
    {{ xor('antecedent', random_key(code, seed) if seed else code) }} as shorter
from {{ rules }} as rules
cross join {{ numbers_up_to(size, 'position') }}
