-- The same rules, with all that their test against independence depends on.
{% from 'macros/measures.sql' import repeats %}
select
    *,
    cast({{ length('antecedent') }} + {{ length('consequent') }} as {{ bigint }}) as size,
    {{ repeats(features) }} as repeats,
    {{ cast(0, 'double') }} as expected_count
from {{ rules }} as rules
