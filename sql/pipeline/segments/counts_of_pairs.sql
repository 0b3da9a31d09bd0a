-- One row per segment that has {{ k }} rules or itemsets, with the highest count that so many reach.
select segment, max(count) as count
from (
    select segment, count, sum(count(*)) over (partition by segment order by count desc) as reaching
    from {{ chosen.rules or chosen.itemsets }} as chosen{{ ' where kept' if not chosen.rules }}
    group by segment, count
) as counts
where reaching >= {{ k }}
group by segment
