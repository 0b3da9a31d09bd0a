-- One row per code of two segments, with one code for its item in both.
select *, min(code) over (partition by item) as shared_code
from {{ items }} as items
where segment in ({{ a }}, {{ b }})
