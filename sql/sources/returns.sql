-- One row: the lines with a negative quantity, and the baskets that hold them.
{% set cell = quantity.name | identifier %}
select cast(coalesce(sum(lines), 0) as {{ bigint }}) as lines, count(*) as baskets
from (
    select count(*) as lines
    from {{ rows }} as source
{% if quantity.kind == 'text' %}
    where substr({{ cell }}, 1, 1) in ('-', '(') and substr({{ cell }}, 2, 1) in ('0', '1', '2', '3', '4', '5', '6', '7', '8', '9')
{% else %}
    where {{ cell }} < 0
{% endif %}
    group by {{ keys | map(attribute='name') | map('identifier') | join(', ') }}
) as baskets
