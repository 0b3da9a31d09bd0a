-- One row per frequent item of a segment. Its place is by its count, but first come
-- those that the result was mined for, and last those with no rule.
{% from 'output/report/macros.sql' import escaped %}
select
    items.code as code,
    segment,
    count,
    baskets,
    coalesce(on_left, 0) as on_left,
    coalesce(on_right, 0) as on_right,
    {{ text_from('id', 1, 120) }} as id,
    {{ text_from('name', 1, 120) }} as name,
    {{ escaped('name', 26) }} as tick,
    {{ escaped('name', 90) }} as hover,
    row_number() over (partition by segment order by case when on_left is null then 2 {{ 'when %s then 0 ' % contains(asked | literal, 'items.code') if asked }}else 1 end asc, count desc, items.code asc) as place
from (
    select code, {{ 'segment' if features.by else '1 as segment' }}, {{ cast('item', 'text') }} as id, {{ 'label' if features.label else cast('item', 'text') }} as name
    from {{ items }} as items
) as items
join (
    select {{ element('codes', 1) }} as code, count, baskets from {{ itemsets }} as itemsets where {{ length('codes') }} = 1
) as singles on singles.code = items.code
left join {{ totals }} as totals on totals.code = items.code
