-- One row per itemset, with its id: the XOR of its items' random keys. With no seed, it has one.
select
    {{ xor_of(mapped('codes', random_key('x', seed))) if seed else 'id' }} as id,
    cast({{ length('codes') }} as {{ integer }}) as size,
{% for column in features.segment_columns %}
    {{ column }},
{% endfor %}
    codes,
    count,
    kept
from {{ itemsets }} as itemsets
