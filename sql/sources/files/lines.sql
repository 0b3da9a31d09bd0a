-- One row per record that is not empty, with its filled cells as a basket.
{% set cells = split('cells[1]', inner_separator | literal) if inner_separator else 'cells' %}
{% set is_filled = "x <> ''" ~ (' and x <> ' ~ padding | literal if padding else '') %}
with filled as (
    select {{ filtered(mapped(cells, trimmed('x')) if trim else cells, is_filled) }} as cells
    from {{ records }} as records
    where record >= {{ start }}
),
baskets as (
    select {{ 'cells[1] as column1, cells[2:]' if has_ids else 'cells' }} as items
    from filled
    where {{ length('cells') }} > 0
)
{% if names %}
-- An item that the file gives no name keeps its number.
select {{ 'column1, ' if has_ids }}(
    select list(coalesce(name, number))
    from (select {{ explode('items') }} as number) as numbers
    left join {{ names }} as names using (number)
) as items
{% elif has_quantities %}
select * replace ({{ mapped(filtered('items', 'not ' ~ matches('x', '= *0+(\\.0+)?$')), replaced('x', ' *= *\\d+(\\.\\d+)?$', '')) }} as items)
{% else %}
select *
{% endif %}
from baskets
