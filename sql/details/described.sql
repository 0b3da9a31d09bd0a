-- The same dictionary, with each item's facts.
select dictionary.*, {{ columns | join(', ') }}
from {{ dictionary }} as dictionary
left join {{ facts }} as facts on facts.item = dictionary.item
