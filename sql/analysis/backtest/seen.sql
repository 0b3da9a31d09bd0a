-- One row per basket and code that is not hidden. An ancestor is seen only through such an item.
{% set columns = 'basket, segment' if lines.segments else 'basket' %}
select basket, codes.code as code
from (
    select {{ columns }}, item from {{ items }} where not is_hidden
{% if lines.lineage %}
    union distinct
    select {{ columns }}, ancestor
    from {{ items }} as items
    join {{ lines.lineage }} as lineage on lineage.item = items.item
    where not is_hidden
{% endif %}
) as seen
join {{ codes }} as codes on codes.item = seen.item{{ ' and codes.segment = seen.segment' if lines.segments }}
