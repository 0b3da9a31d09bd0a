-- One row per item of a basket that has two or more, of which one is hidden: the target's, if there
-- is one. The choice depends on the seed, the key and the item alone, and so not on the rows' order.
{% set draw %}MD5(concat_ws('|', {{ seed }}{% for key in lines.keys %}, keys.{{ key }}{% endfor %}, item)){% endset %}
select basket, {{ 'segment, ' if lines.segments }}item, place = 1 as is_hidden
from (
    select
        items.*,
        count(*) over (partition by items.basket) as size,
        row_number() over (
            partition by items.basket
            order by {{ 'item in (%s) desc, ' % lines.outcomes | map('literal') | join(', ') if lines.outcomes }}{{ exact_text(draw) }} asc
        ) as place
    from (
        select distinct basket, {{ 'segment, ' if lines.segments }}item
        from {{ baskets.relation }} as lines
        where item is not null
{% if lines.lineage %}
            and not exists (select 1 from {{ lines.lineage }} as lineage where lineage.ancestor = lines.item)
{% endif %}
    ) as items
    join {{ baskets.keys }} as keys on keys.basket = items.basket
) as drawn
where size > 1
