-- The rows of a text file that meet the user's condition. The condition sees numbers and dates
-- where a column holds them; the rows stay text.
{% from 'sources/macros.sql' import spelled %}
select
{% if position %}
    {{ position }},
{% endif %}
{% for column in columns %}
    sqlmine_text_{{ loop.index }} as {{ column.name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
from (
    select
{% if position %}
        {{ row_id() }} - 1 as {{ position }},
{% endif %}
{% for column in columns %}
{% set cell = 'cells.' ~ column.name | identifier %}
        {{ cell }} as sqlmine_text_{{ loop.index }},
        {{ spelled(cell, typed[column.name]) if column.name in typed else cell }} as {{ column.name | identifier }},
{% endfor %}
    from {{ rows }} as cells
) as source
where (
{{ where }}
)
