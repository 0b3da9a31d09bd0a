-- The same rows, with NULL for NaN, as pandas means it.
select * replace (
{% for column in columns %}
{% set cell = column.name | identifier %}
    {{ filtered(cell, 'not isnan(x)') if column.kind == 'list' else "nullif(%s, 'NaN')" % cell }} as {{ cell }},
{% endfor %}
)
from {{ rows.relation }} as source
