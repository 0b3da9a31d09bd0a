-- One row per rule whose table passed the test.
{% from 'measures.sql' import rule_columns %}
select
{{ rule_columns(features) }},
    p_value,
    adjusted_p_value
from (
    select *, cast({{ length('antecedent') }} + {{ length('consequent') }} as bigint) as size
    from {{ rules }} as rules
) as rules
join {{ tests }} as tests using (count, antecedent_count, consequent_count, baskets, size)
