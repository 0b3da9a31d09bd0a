-- One row per counted itemset: its parent, with one more item. The row stands for those items
-- with any subset of its optional items, all of which have the same count.
with counts as (
    select counts.*, counts.count = parents.count as perfect, parents.items, parents.optional
    from (select * from {{ counts }} as counts{{ ' limit %d' % limit if limit }}) as counts
    join {{ parents }} as parents on parents.id = counts.parent
),
-- Items in every basket of the parent become optional for its other children.
set_aside as (
    select
        parent,
        {{ first(collect('item'), max_optional ~ ' - min(' ~ length('optional') ~ ')') }} as items
    from counts
    where perfect
    group by parent
),
children as (
    select
        counts.*,
        set_aside.items as new_optional,
        not (perfect and {{ contains('set_aside.items', 'item') }}) as extendable
    from counts
    left join set_aside on set_aside.parent = counts.parent
)
select
    case when parent = 0 then item else cast(row_number() over () as integer) end as id,
    parent,
    sibling,
    item,
    count,
    perfect,
    extendable,
    {{ append('items', 'item') }} as items,
    -- Each subset of the items set aside belongs to the row of its greatest item.
    {{ concat('optional', filtered('new_optional', 'extendable or x < item')) }} as optional
from children
