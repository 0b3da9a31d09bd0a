-- One row per cell of a column of numbers, as an item such as age=18..35.
-- The numbers fall into at most {{ bins }} ranges, of about equal numbers of rows.
{% from 'sources/cell_types/spelled.sql' import spelled %}
{% macro shown(number) %}{{ replaced(cast(number, 'text'), '[.]0$', '') }}{% endmacro %}
{% set all_rows = one_partition('cells') %}{# a window over all rows; empty on most engines #}

with counted as (
    select {{ cell }} as cell, {{ spelled(cell, spelling) if spelling else cell }} as number, count(*) as cells
    from {{ rows }}
    group by {{ cell }}
),
ordered as (
    select
        *,
        dense_rank() over ({{ all_rows }}order by number asc) as place,
        sum(cells) over ({{ all_rows }}order by number asc) as cells_up_to_it,
        sum(cells) over (partition by number) as equal_cells,
        sum(cells) over ({{ all_rows }}) as all_cells
    from counted
    where not {{ is_nan('number') }}
),
-- Equal numbers stay together, in the range that holds the middle of their rows: that is
-- floor(bins * middle row / all rows). If there are few distinct numbers, each has its own bin.
binned as (
    select
        cell,
        number,
        case
            when max(place) over ({{ all_rows }}) <= {{ bins }} then place
            else floor({{ ratio('(2 * cells_up_to_it - equal_cells) * %d' % bins, '(2 * all_cells)') }})
        end as bin
    from ordered
),
ranges as (
    select cell, min(number) over (partition by bin) as lowest, max(number) over (partition by bin) as highest
    from binned
),
named as (
    select
        cell,
        {{ prefix | literal }} || {{ shown('lowest') }}
            || case when lowest = highest then '' else '..' || {{ shown('highest') }} end as item
    from ranges
)
select {{ keys.names | join(', ') }}, {{ exact_text('named.item') }} as item
from {{ rows }} as source
left join named on named.cell = source.{{ cell }}
