-- One row per itemset.
{% from 'macros/measures.sql' import by_columns %}
select
{{ by_columns(features) }}    items as items,
    cast({{ length('codes') }} as {{ integer }}) as size,
    count as count,
    {{ ratio('count', 'baskets') }} as support{{ ',\n    labels as labels' if features.label }}
from {{ tables.itemsets }} as itemsets
where kept
