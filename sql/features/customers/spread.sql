-- One row per itemset: how many customers have it, and how unevenly.
select
    id,
    count(*) as customers,
    max(count) as top_customer_count,
    cast(sum(count * count) as {{ bigint }}) as customer_squares
from {{ counts }} as counts
group by id
