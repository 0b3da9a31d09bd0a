-- One row per code, and one with no code per line. Keys and items become numbers, which are short,
-- and which another engine compares just as this one does.
select
    {{ 'segment, ' if features.by }}code,
    dense_rank() over ({{ one_partition('part') }}order by {{ lines.keys | join(' asc, ') }} asc) as key_1,
    case when item is not null then dense_rank() over ({{ one_partition('part') }}order by item asc) end as item
from (
    select 1 as part, null as code, {{ lines.keys | join(', ') }}, item
    from {{ lines.relation }} as lines
    where {{ lines.keys | join(' is not null and ') }} is not null
    union all
    select 2, code, {% for key in lines.keys %}{{ key if key == 'segment' else 'null' }}, {% endfor %}item
    from {{ items }} as items
) as both_parts
