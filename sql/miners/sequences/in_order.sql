-- The same lines, as the kernels take them: with codes from 0, the rarest item first.
select cast(customer as {{ integer }}) as customer, tick, cast({{ items }} - rank as {{ integer }}) as code
from {{ lines }} as lines
order by customer asc, tick asc, rank desc
