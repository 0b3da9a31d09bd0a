-- One row per basket and distinct item of it.
select distinct {{ lines.keys | join(', ') }}, item
from {{ lines.relation }} as lines
where {{ lines.keys | join(' is not null and ') }} is not null
