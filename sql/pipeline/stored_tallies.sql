-- One row per itemset, with the sums or the customers that it was stored with.
select id, {{ columns | join(', ') }}
from {{ chosen.index.ids }} as ids
join {{ chosen.found.table }} as stored using (codes)
