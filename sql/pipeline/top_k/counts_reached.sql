-- One row per segment that has its {{ k }} rules or itemsets, with the count of the last.
select segment, min(count) as count
from {{ chosen }}{{ ' where kept' if not rules }}
group by segment
having count(*) = {{ k }}
