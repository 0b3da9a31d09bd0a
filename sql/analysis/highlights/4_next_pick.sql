-- At most one row: the best rule that can still be picked.
{% from 'analysis/highlights/macros.sql' import still_open %}
select place, names
from {{ pool }}
where {{ still_open(used_up, picked) }}
order by place asc
limit 1
