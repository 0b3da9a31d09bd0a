-- One row: for each spelling, how many of the cells it reads, and one that it does not.
{% from 'sources/cell_types/spelled.sql' import spelled %}
with readings as (
    select
{% for spelling in spellings %}
        {{ spelled('cell', spelling) }} is not null as is_{{ spelling }},
{% endfor %}
        cell
    from (select cell from {{ cells }}{{ ' limit %d' % limit if limit }}) as cells
)
select
{% for spelling in spellings %}
    count(*) filter (where is_{{ spelling }}) as {{ spelling | identifier }},
    min(cell) filter (where not is_{{ spelling }}) as not_{{ spelling }},
{% endfor %}
    count(*) as cells
from readings
