-- The same dictionary, with each item's label, or its values of `across`, or both.
select dictionary.*, {{ columns | join(', ') }}
from {{ dictionary }} as dictionary
left join {{ descriptions }} as descriptions on descriptions.item = dictionary.item
