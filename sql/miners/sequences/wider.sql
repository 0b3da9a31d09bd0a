-- One row per frequent step of {{ size }} items. Its `parent` lacks the last of them, which is `code`.
{% from 'miners/sequences/macros.sql' import new_id %}
with counts as (
{% if size == 1 %}
    select code, count(distinct customer) as count
    from {{ lines }} as lines
    group by code
    having count(distinct customer) >= {{ least }}
{% else %}
    select steps.id as parent, lines.code as code, count(distinct lines.customer) as count
    from {{ occurrences }} as steps
    join {{ occurrences }} as lines on lines.customer = steps.customer and lines.tick = steps.tick
    where steps.size = {{ size - 1 }} and lines.size = 1 and lines.code > steps.code
        and steps.count >= {{ least }} and lines.count >= {{ least }}
    group by steps.id, lines.code
    having count(distinct lines.customer) >= {{ least }}
{% endif %}
    {{ stop_after(limit) }}
)
select
    {{ new_id(size, true) }} as id,
    {{ append(no_integers() if size == 1 else 'parents.codes', 'code') }} as codes,
    {{ append(no_integers() if size == 1 else 'parents.steps', 'cast(1 as %s)' % integer) }} as steps,
    cast(counts.count as {{ bigint }}) as count,
    cast(0 as {{ bigint }}) as count_before,
    code{{ ', parent' if size > 1 }}
from counts
{% if size > 1 %}
join {{ sequences }} as parents on parents.id = counts.parent
{% endif %}
