-- One row per basket key in the source{{ ', with a number from 0' if numbered }}.
select
    {{ lines.keys | join(', ') }},
{% if numbered %}
    {{ row_id() }} - 1 as basket,
{% endif %}
    count(*) as lines
from {{ lines.relation }} as source
where {{ lines.keys | join(' is not null and ') }} is not null
group by {{ lines.keys | join(', ') }}
