-- One row per stored itemset that meets stricter thresholds.
select codes, count
from {{ itemsets }} as itemsets
where count >= {{ min_count }}
{% if max_size %}
    and {{ length('codes') }} <= {{ max_size }}
{% endif %}
