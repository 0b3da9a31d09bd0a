-- At most one row: the best rule that has neither a used-up item nor a picked itemset.
select sqlmine_place as place, sqlmine_names as names
from {{ pool }}
where true
{% if used_up %}
    and not {{ overlaps('sqlmine_names', used_up | literal) }}
{% endif %}
{% for names in picked %}
    and sqlmine_names <> {{ names | literal }}
{% endfor %}
order by sqlmine_place asc
limit 1
