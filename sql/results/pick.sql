-- At most one row: the best rule that has neither a used-up item nor a picked itemset.
select place, names
from {{ pool }}
where true
{% if used_up %}
    and not {{ overlaps('names', used_up | literal) }}
{% endif %}
{% if picked %}
    and not {{ contains(picked | literal, 'names') }}
{% endif %}
order by place asc
limit 1
