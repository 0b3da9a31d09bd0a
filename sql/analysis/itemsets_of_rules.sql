-- One row per itemset that is a side of these rules, or a whole one.
select id, codes
from {{ itemsets }} as itemsets
where id in (
    select antecedent_id from {{ rules }} as rules
{% if not antecedents_only %}
    union all
    select consequent_id from {{ rules }} as rules
    union all
    select {{ xor('antecedent_id', 'consequent_id') }} from {{ rules }} as rules
{% endif %}
)
