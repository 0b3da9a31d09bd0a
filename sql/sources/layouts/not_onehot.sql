-- At most one row: a cell of text that is neither yes, no nor a quantity.
{% from 'sources/macros.sql' import cells_as_text, quantity %}
select cell
from (
    select distinct cell
    from (select {{ explode(cells_as_text(columns)) }} as cell from {{ rows.relation }} as source) as every_cell
) as cells
where not {{ contains((yes + no) | literal, 'lower(trim(cell))') }} and {{ quantity('cell') }} is null
limit 1
