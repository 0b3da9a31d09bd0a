-- One row per size: the itemsets whose every split is confident, since even the commonest item
-- would do as an antecedent.
select size, count(*) as itemsets
from {{ ids }}
where kept and {{ ratio('count', '(select max(count) from ' ~ ids ~ ')') }} >= {{ min_confidence | literal }}
group by size
