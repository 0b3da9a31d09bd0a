-- At most one row: the count of the {{ k }}th commonest rule, and how many rules are commoner.
select count, so_far - rules as commoner
from (
    select count, count(*) as rules, sum(count(*)) over ({{ one_partition('count') }}order by count desc) as so_far
    from {{ rules }} as rules
    group by count
) as running
where so_far >= {{ k }} and so_far - rules < {{ k }}
