-- One row per distinct cell of a column, apart from those that mark a missing value.
select cell
from (select distinct {{ cast(column.name | identifier, 'text') }} as cell from {{ rows }} as source) as cells
where trim(cell) <> '' and not {{ contains(missing | literal, 'lower(trim(cell))') }}
