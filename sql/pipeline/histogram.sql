-- One row per count, the highest first: the itemsets that reach it, and the most rules they give.
select
    count,
    sum(count(*)) over ({{ one_partition('count') }}order by count desc) as itemsets,
    sum(sum(power(2, {{ length('codes') }}) - 2)) over ({{ one_partition('count') }}order by count desc) as rules
from {{ found.table }} as itemsets
where count >= {{ found.min_count }}
group by count
order by count desc
