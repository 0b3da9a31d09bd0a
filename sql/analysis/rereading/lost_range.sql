-- At most one row: a range of numbers among the result's items that other data does not have.
select item
from {{ items }} as items
where item like '%=%..%' and item not in (select {{ cast('item', 'text') }} from {{ item_rows }})
limit 1
