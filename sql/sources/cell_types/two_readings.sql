-- At most one row: a cell that two spellings read differently.
{% from 'sources/cell_types/spelled.sql' import spelled %}
select cell
from {{ cells }}
where {{ spelled('cell', one) }} <> {{ spelled('cell', other) }}
order by cell asc
limit 1
