-- One row per itemset that is a whole rule.
select *
from {{ chosen.itemsets }} as itemsets
where id in (select {{ xor('antecedent_id', 'consequent_id') }} from {{ chosen.rules }} as rules)
