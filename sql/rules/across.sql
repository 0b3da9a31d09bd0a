-- The rules whose two sides share no value of the column that `across` names.
with members as (
    select id, {{ explode('codes') }} as code from {{ ids }}
),
values_of_items as (
    select code, {{ explode('across') }} as value from {{ dictionary }}
),
values_of_itemsets as (
    select id, {{ collect('value') }} as all_values
    from (select distinct id, value from members join values_of_items using (code)) as pairs
    group by id
)
select rules.*
from {{ rules }} as rules
left join values_of_itemsets as antecedents on antecedents.id = rules.antecedent_id
left join values_of_itemsets as consequents on consequents.id = rules.consequent_id
where not coalesce({{ overlaps('antecedents.all_values', 'consequents.all_values') }}, false)
