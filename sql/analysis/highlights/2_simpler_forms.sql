-- One row per rule of the shortlist, and one for each rule with a part of its antecedent.
-- An antecedent of two or three items has no parts but single items, and all without one of them.
with members as (
    select candidate, antecedent_id, singles.id as item_id
    from (
        select candidate, antecedent_id, consequent_id, {{ explode('codes') }} as code
        from {{ shortlist }}
        where size between 3 and {{ largest_compared }}
    ) as members
    join (
        select id, {{ element('codes', 1) }} as code from {{ itemsets }} as itemsets where {{ length('codes') }} = 1
    ) as singles on singles.code = members.code
    where singles.id <> consequent_id
),
parts as (
    select candidate, item_id as part from members
    union distinct
    select candidate, {{ xor('antecedent_id', 'item_id') }} from members
)
select
    candidate, true as is_itself, segment, antecedent_id, consequent_id, {{ xor('antecedent_id', 'consequent_id') }} as itemset_id,
    count, antecedent_count, consequent_count, baskets
from {{ shortlist }}
union all
select parts.candidate, false, rules.segment, part, consequent_id, wholes.id, wholes.count, antecedents.count, consequent_count, rules.baskets
from parts
join {{ shortlist }} as rules on rules.candidate = parts.candidate
join {{ itemsets }} as antecedents on antecedents.id = part
join {{ itemsets }} as wholes on wholes.id = {{ xor('part', 'consequent_id') }}
