-- One row per basket of more than {{ limit }} distinct items.
select {{ lines.keys | join(', ') }}, count(*) as lines
from {{ lines.relation }} as lines
where {{ lines.keys | join(' is not null and ') }} is not null
group by {{ lines.keys | join(', ') }}
having count(distinct item) > {{ limit }}
