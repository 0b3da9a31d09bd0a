-- One row per customer who has more than {{ least }} baskets.
select customer, count(*) as baskets
from {{ owners }} as owners
where customer is not null
group by customer
having count(*) > {{ least }}
