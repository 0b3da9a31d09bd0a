-- One row per row of any input, as the only element of that input's array. The others are empty:
-- for a NULL array, Spark's Arrow writer takes time that grows with the rows before it.
{% for name, relation in inputs.items() %}
select 'only' as task{% for other in inputs %}, array({{ 'struct(*)' if other == name }}) as {{ other }}{% endfor %}

from {{ relation }} as input
{{ 'union all' if not loop.last }}
{% endfor %}
