-- A level's frequent rows, each with the number of itemsets that it stands for.
select *, {{ element(subsets | literal, length('optional') ~ ' + 1') }} as itemsets
from {{ level }}
where count >= {{ min_count }}
