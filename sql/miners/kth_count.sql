-- At most one row: the count of the {{ k }}th commonest, or of the last if there are fewer, with how
-- many are commoner and how many reach it. Each row of the input stands for its `weight`.
select count, reaching - tied as commoner, reaching
from (
    select count, sum(weight) as tied, sum(sum(weight)) over ({{ one_partition('count') }}order by count desc) as reaching
    from {{ weighed }} as weighed
    group by count
) as running
where reaching - tied < {{ k }}
order by count asc
limit 1
