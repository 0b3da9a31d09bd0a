-- One row per range, of at most {{ bins }} with about equal rows: between which numbers it may start.
-- There is no row if the numbers are so few that each can be an item.
{% set all_rows = one_partition('cells') %}{# a window over all rows; empty on most engines #}
with counted as (
    select {{ cast('number', 'double') }} as number, sum(cells) as cells
    from {{ numbers }}
    where cells > 0
    group by {{ cast('number', 'double') }}
),
ordered as (
    select
        number,
        cells,
        sum(cells) over ({{ all_rows }}order by number asc) - cells as cells_below,
        sum(cells) over ({{ all_rows }}) as all_cells,
        count(*) over ({{ all_rows }}) as distinct_numbers
    from counted
),
-- Equal numbers stay together, in the range that holds the middle of their rows.
starts as (
    select min(cells_below) as start, min(all_cells) * {{ leeway | literal }} / {{ bins }} as leeway
    from ordered
    where distinct_numbers > {{ bins }}
    group by floor({{ ratio('(2 * cells_below + cells) * %d' % bins, '(2 * all_cells)') }})
)
select
    start > 0 as is_a_gap,
    coalesce(max(case when cells_below < start - leeway then number end), min(number)) as above,
    max(case when cells_below <= start + leeway then number end) as at_most
from starts
cross join ordered
group by start
