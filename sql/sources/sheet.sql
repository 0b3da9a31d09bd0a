-- One row per row of a sheet, with its cells as an array.
select record, array[{{ names | map('identifier') | join(', ') }}] as cells
from {{ sheet }}
