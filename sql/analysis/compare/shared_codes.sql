-- One row per code of the compared segments, with one code for its item in all of them.
select *, min(code) over (partition by item) as shared_code
from {{ items }} as items
where {{ is_compared }}
