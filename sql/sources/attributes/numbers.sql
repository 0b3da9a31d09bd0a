-- One row per distinct cell of a column, with its number, and the rows with it that are mined.
{% from 'sources/cell_types/spelled.sql' import spelled %}
select *
from (
    select {{ cell }} as cell, {{ spelled(cell, spelling) if spelling else cell }} as number, count({{ target_cell or '*' }}) as cells
    from {{ rows }}
    group by {{ cell }}
) as counted
where not {{ is_nan('number') }}
