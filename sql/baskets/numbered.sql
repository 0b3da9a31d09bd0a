-- One row per line of a basket, with the basket's number in place of its key.
{% if offset is none %}
select keys.basket, source.item
from {{ lines.relation }} as source
join {{ keys }} as keys using ({{ lines.keys | join(', ') }})
where keys.kept
{% else %}
select cast(key_1{{ ' - cast(%d as bigint)' % offset if offset < 0 else ' - %d' % offset if offset }} as integer) as basket, item
from {{ lines.relation }} as source
where key_1 is not null
{% endif %}
