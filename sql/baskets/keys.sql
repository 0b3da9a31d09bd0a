-- One row per basket key in the source, with a number from 0.
select
    {{ lines.keys | join(', ') }},
    cast(row_number() over () - 1 as integer) as basket,
    count(*) as lines,
    {{ lines.keys | join(' is not null and ') }} is not null as kept
from {{ lines.relation }} as source
group by {{ lines.keys | join(', ') }}
