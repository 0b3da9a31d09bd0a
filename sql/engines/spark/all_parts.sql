-- One row per row of any part, as a struct in the column that `part` names.
{% for part, table in view.tables.items() %}
select '{{ part }}' as part{% for other in view.tables %}, {{ 'struct(*)' if other == part else 'null' }} as {{ other }}{% endfor %}

from (
{{ select_of(table) }}
) as part_rows
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
