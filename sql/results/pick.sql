-- At most one row: the best rule that has neither a used-up item nor a picked itemset.
select place, names
from {{ pool }}
where true
{% if used_up %}
    and not {{ overlaps('names', used_up | literal) }}
{% endif %}
{% for names in picked %}
    and names <> {{ names | literal }}
{% endfor %}
order by place asc
limit 1
