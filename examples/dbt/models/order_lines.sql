-- One row per line of an order. Put your own table here.
select order_id, store, day, product_id, product, category, price
from {{ ref('synthetic_orders') }}
