-- One row per row of any input, as a struct in that input's column. The other columns are NULL.
{% for name, relation in inputs.items() %}
select 'only' as task{% for other in inputs %}, {{ 'struct(*)' if other == name else 'null' }} as {{ other }}{% endfor %}

from {{ relation }} as input
{{ 'union all' if not loop.last }}
{% endfor %}
