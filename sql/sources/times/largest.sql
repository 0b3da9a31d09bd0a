-- One row: how far from 0 the finite times reach.
select max(size) as largest
from (select abs({{ cast('by_1', 'double') }}) as size from {{ lines.relation }} as lines) as times
where size < 1e308
