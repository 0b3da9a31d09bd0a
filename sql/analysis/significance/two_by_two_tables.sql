-- One row per two-by-two table and size among the rules.
select distinct
    count,
    antecedent_count,
    consequent_count,
    baskets,
    cast({{ length('antecedent') }} + {{ length('consequent') }} as bigint) as size
from {{ rules }} as rules
