-- One row: in which spellings every cell of a column can be read, and cells that read two ways.
{% from 'sources/macros.sql' import spelled %}
select
{% for spelling in spellings %}
    coalesce(bool_and({{ spelling }} is not null), true) as {{ spelling }},
{% endfor %}
{% if 'day_first' in spellings %}
    min(cell) filter (where day_first <> month_first) as two_dates,
{% endif %}
    min(cell) filter (where point <> comma) as two_numbers
from (
    select cell{% for spelling in spellings %}, {{ spelled('cell', spelling) }} as {{ spelling }}{% endfor %}

    from (select distinct {{ column.name | identifier }} as cell from {{ rows }} as source) as cells
    where cell is not null
) as readings
