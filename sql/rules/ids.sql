-- One row per itemset, with its id: the XOR of its items' random keys.
select
    {{ xor_of(mapped('codes', random_key('x', seed))) }} as id,
    cast({{ length('codes') }} as integer) as size,
    codes,
    count
from {{ itemsets }} as itemsets
{% if max_size %}
where {{ length('codes') }} <= {{ max_size }}
{% endif %}
