-- The lines of the 90 days up to the newest order. Each run moves the window on.
select *
from {{ ref('order_lines') }}
where day > (select max(day) from {{ ref('order_lines') }}) - 90
