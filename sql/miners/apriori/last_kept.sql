-- At most one row: the count of the {{ keep }}th most frequent itemset of two items or more.
with counts as (
{% for level in levels %}
    select count, itemsets{{ ' - 1' if loop.first }} as itemsets from {{ level }} as level{{ ' union all' if not loop.last }}
{% endfor %}
)
select count
from (
    select count, sum(sum(itemsets)) over ({{ one_partition('count') }}order by count desc) as so_far from counts group by count
) as running
where so_far >= {{ keep }}
order by count desc
limit 1
