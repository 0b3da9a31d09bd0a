-- One row per item that may be in min_count baskets. Sorting codes sorts their items.
{% set item_order = exact_text('cast(item as varchar)') if baskets.text_order else 'item' %}
select
    code,
    cast(row_number() over (order by lines desc, code asc) as integer) as rank,
    item,
    lines
from (
    select cast(row_number() over (order by {{ item_order }} asc) as integer) as code, item, lines
    from {{ baskets.item_rows }}
    where lines >= {{ min_count }}
) as coded
