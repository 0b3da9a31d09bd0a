-- One row per item, in the order of their codes. Codes start at 1, so the first comes twice.
select item
from (
    select code, item from {{ dictionary }}
    union all
    select 0, item from {{ dictionary }} where code = 1
) as items
order by code asc
