-- One row per basket that has no value of the target.
select {{ lines.keys | join(', ') }}, count(*) as lines
from {{ lines.relation }} as lines
where {{ lines.keys | join(' is not null and ') }} is not null
group by {{ lines.keys | join(', ') }}
having count(case when item in ({{ outcomes | map('literal') | join(', ') }}) then 1 end) = 0
