-- One row per sequence that many customers go through.
select
    sequence as sequence,
    items as items,
{% if features.label %}
    labels as labels,
{% endif %}
    steps as steps,
    cast({{ length('steps') }} as {{ integer }}) as size,
    count as count,
    {{ ratio('count', 'customers') }} as support,
    {{ ratio('count', 'nullif(count_before, 0)') }} as confidence
from {{ tables.sequences }} as sequences
