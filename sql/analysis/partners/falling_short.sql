-- The pairs that are in fewer baskets than expected, with their counts.
{% macro repeats(item) %}{{ ratio(item ~ 's.customer_squares', item ~ '_count') }}{% endmacro %}
select
    pairs.*,
    coalesce(together.count, 0) as count,
{% if customers %}
    coalesce(wholes.customers, 0) as customers,
    greatest({{ repeats('antecedent') }}, {{ repeats('consequent') }}) as repeats
{% else %}
    {{ cast(1, 'double') }} as repeats
{% endif %}
from {{ pairs }} as pairs
left join (
    select id, cast(sum(count) as {{ bigint }}) as count from {{ counts }} group by id
) as together on together.id = itemset_id
{% if customers %}
join {{ customers }} as antecedents on antecedents.id = antecedent_id
join {{ customers }} as consequents on consequents.id = consequent_id
left join {{ customers }} as wholes on wholes.id = itemset_id
{% endif %}
where expected_count >= {{ (least * (1 - 1e-9)) | literal }} and coalesce(together.count, 0) < expected_count * (1 - 1e-9)
{% if customers %}
    -- An item that is mostly one customer's says nothing of the others.
    and 2 * antecedents.top_customer_count <= antecedent_count and 2 * consequents.top_customer_count <= consequent_count
{% endif %}
