-- At most one row: the cells, as text, of a row that has this cell.
{% from 'sources/macros.sql' import cells_as_text %}
select cells
from (select {{ cells_as_text(columns) }} as cells from {{ rows.relation }} as source) as records
where {{ contains('cells', cell | literal) }}
limit 1
