-- The {{ k }} commonest rules. Ties go to confidence, then to fewer items, then to the items' order.
select *
from {{ rules }} as rules
order by
    count desc,
    antecedent_count asc,
    {{ length('antecedent_codes') }} + {{ length('consequent_codes') }} asc,
    antecedent_codes asc,
    consequent_codes asc
limit {{ k }}
