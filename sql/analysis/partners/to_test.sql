-- The same pairs, with all that their test depends on. At first, only their counts are known.
{% from 'macros/measures.sql' import repeats %}
select
    *,
    cast(2 as {{ bigint }}) as size,
{% if is_final %}
    {{ repeats(features) }} as repeats
{% else %}
    {{ cast(1, 'double') }} as repeats,
    {{ cast(0, 'double') }} as expected_count
{% endif %}
from {{ pairs }} as pairs
