-- One row: what a level stands for, and how many candidates its join would make.
with families as (
    select
        count(*) filter (where extendable) as extendable,
        sum(itemsets) as itemsets,
        greatest(max({{ length('optional') }}), count(*) filter (where perfect) - 1) as implied
    from {{ level }} as level
    group by parent
)
select
    coalesce(sum(itemsets), 0) as itemsets,
    coalesce(sum(extendable), 0) as extendable,
    coalesce(sum({{ quotient('extendable * (extendable - 1)', 2) }}), 0) as candidates,
    coalesce({{ size }} + max(implied), 0) as longest
from families
