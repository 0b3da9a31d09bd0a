-- One row per basket, with its customer as a group. A basket with no customer is a group of its own.
{% set name = exact_text(cast('customer', 'text')) %}
select
    basket,
    customer,
    case when customer is null then basket else min(basket) over (partition by customer) end as group_id
from (
{% if are_integers %}
    select basket, {{ cast('min(customer)', 'text') }} as customer
{% else %}
    select basket, min(case when not {{ contains(missing | literal, 'lower(%s)' % name) }} then {{ name }} end) as customer
{% endif %}
    from {{ lines }} as lines
    group by basket
) as baskets
