-- One row per frequent step of {{ size }} items and event that holds it. `code` is its last item.
select level.id as id, cast({{ size }} as {{ integer }}) as size, level.count as count, level.code as code, lines.customer as customer, lines.tick as tick
{% if size == 1 %}
from {{ lines }} as lines
join {{ level }} as level on level.code = lines.code
{% else %}
from {{ level }} as level
join {{ occurrences }} as steps on steps.id = level.parent
join {{ lines }} as lines on lines.customer = steps.customer and lines.tick = steps.tick and lines.code = level.code
{% endif %}
where level.count >= {{ least }}
