-- The pairs that are not mostly one customer's, and that at least {{ least }} have.
{% from 'macros/measures.sql' import is_one_shoppers %}
select pairs.*, customers, top_customer_count, customer_squares
from {{ pairs }} as pairs
join {{ customers }} as tallies on tallies.id = itemset_id
where customers >= {{ least }} and not {{ is_one_shoppers() }}
