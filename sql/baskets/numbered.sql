-- One row per line of a basket, with the basket's number in place of its key.
{% from 'macros/numbers.sql' import from_zero %}
{% set others = ['segment'] * (lines.segments is not none) + lines.details | list %}
{% if keys %}
select keys.basket, source.item{% for column in others %}, {{ column }}{% endfor %}

from {{ lines.relation }} as source
join {{ keys }} as keys using ({{ lines.keys | join(', ') }})
{% else %}
select {{ from_zero('key_1', extent.keys) }} as basket, item{% for column in others %}, {{ column }}{% endfor %}

from {{ lines.relation }} as source
where key_1 is not null
{% endif %}
