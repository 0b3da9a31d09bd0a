-- One row per line of a basket, with the basket's number in place of its key.
{% from 'numbers.sql' import from_zero %}
{% if keys %}
select keys.basket, source.item
from {{ lines.relation }} as source
join {{ keys }} as keys using ({{ lines.keys | join(', ') }})
{% else %}
select {{ from_zero('key_1', extent.keys) }} as basket, item
from {{ lines.relation }} as source
where key_1 is not null
{% endif %}
