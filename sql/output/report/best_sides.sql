-- One row per item and each of its {{ turns }} best sides on the left and on the right. They hold as many of
-- its best rules, and if there are so many sides, none of those rules is below the last side's best.
select
    code,
    is_right,
    side_id,
    max(case when place = {{ turns }} then best end) over (partition by code, is_right) as lowest
from (
    select
        code,
        is_right,
        side_id,
        best_{{ measure }} as best,
        row_number() over (partition by code, is_right order by {{ highest_first(['best_' ~ measure, 'side_id']) }}) as place
    from {{ members }}
) as ranked
where place <= {{ turns }}
