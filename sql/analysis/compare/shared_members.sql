-- The same members, in the shared codes.
select id, shared_code as code
from {{ members }} as members
join {{ items }} as items on items.code = members.code
