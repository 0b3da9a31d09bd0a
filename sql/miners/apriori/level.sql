-- One row per counted itemset: its parent, with one more item. The row stands for its codes
-- with any subset of its optional codes, all of which have the same count.
with counts as (
    select
        counts.*,
        counts.count = parents.count as perfect,
        parents.codes,
        parents.optional
    from (
        select counts.*, dictionary.code
        from {{ counts }} as counts
        join {{ dictionary }} as dictionary on dictionary.rank = counts.rank{{ ' and count >= min_count' if own_thresholds }}
{% if excluded_pairs %}
        where not exists (
            select 1 from {{ excluded_pairs }} as excluded
            where excluded.rank = counts.parent and excluded.other_rank = counts.rank
        )
{% endif %}
{% if limit %}
        {{ stop_after(limit) }}
{% endif %}
    ) as counts
    join {{ parents }} as parents on parents.id = counts.parent
),
-- Items in every basket of the parent become optional for its other children.
set_aside as (
    select parent, {{ first('codes', 'room') }} as codes
    from (
        select parent, {{ collect('code') }} as codes, {{ max_optional }} - min({{ length('optional') }}) as room
        from counts
        where perfect
        group by parent
    ) as implied
),
children as (
    select
        counts.*,
        coalesce(set_aside.codes, {{ no_integers() }}) as new_optional,
        not (perfect and {{ contains('set_aside.codes', 'code') }}) as extendable
    from counts
    left join set_aside on set_aside.parent = counts.parent
)
select
    case when parent = 0 then rank else {{ row_id() }} end as id,
    parent,
    sibling,
    rank,
    count,
    perfect,
    extendable,
    {{ append('codes', 'code') }} as codes,
    -- Each subset of the items set aside belongs to the row of its greatest item.
    {{ concat('optional', filtered('new_optional', 'extendable or x < code')) }} as optional
from children
