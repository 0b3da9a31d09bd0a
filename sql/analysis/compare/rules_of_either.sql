-- One row per rule of either segment, and whether each of them has it.
select antecedent, consequent, rule, antecedent_id, consequent_id, in_a, in_b
from (
    select
        *,
        min(segment) over same_rule = segment as is_first,
        cast(count(case when segment = {{ a }} then 1 end) over same_rule > 0 as boolean) as in_a,
        cast(count(case when segment <> {{ a }} then 1 end) over same_rule > 0 as boolean) as in_b
    from {{ rules }} as rules
    where {{ is_compared }}
    window same_rule as (partition by antecedent, consequent)
) as rules
where is_first
