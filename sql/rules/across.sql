-- The rules whose two sides share no value of the column that `across` names.
with members as (
    {{ unnested(ids, ['id'], explode('codes'), 'code') }}
),
values_of_items as (
    {{ unnested(dictionary, ['code'], explode('across'), 'value') }}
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
