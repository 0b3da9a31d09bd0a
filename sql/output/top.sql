-- The rows in order, the first {{ n or 'to the last' }}.
select *
from {{ relation }} as ranked
{% if where %}
where (
{{ where }}
)
{% endif %}
order by {% for column, direction in order %}{{ ', ' if not loop.first }}{{ column | identifier }} {{ direction }} nulls last{% endfor %}

{% if n is not none %}
limit {{ n }}
{% endif %}
