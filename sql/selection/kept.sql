-- One row per frequent itemset. Those that are not kept serve as sides of rules, or as evidence
-- that a subset is not closed.
select
    codes,
    count,
    true
{% if max_size %}
        and {{ length('codes') }} <= {{ max_size }}
{% endif %}
{% for codes in sides if codes is not none %}
        and {{ overlaps('codes', codes | literal) }}
{% endfor %}
        as kept
from {{ itemsets }} as itemsets
where count >= {{ min_count }}
