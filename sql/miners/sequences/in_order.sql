-- The same lines, as the kernels take them.
select cast(customer as {{ integer }}) as customer, tick, code
from {{ lines }} as lines
order by customer asc, tick asc, code asc
