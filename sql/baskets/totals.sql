-- One row: the number and size of the baskets.
select
    count(*) as baskets,
    coalesce(sum(lines), 0) as lines,
    coalesce(sum({{ product('lines', '(lines - 1)') }} / 2), 0) as line_pairs
from {{ keys }} as keys
