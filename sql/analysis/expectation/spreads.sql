-- One row per segment whose sizes have a variance above the sum of p (1 - p) over its items.
-- The spread is that excess over the squared mean: about how far above 1 size alone puts a lift.
with of_sizes as (
    select segment, count(*) as baskets, {{ cast('sum(size)', 'double') }} as lines, sum({{ product('size', 'size') }}) as size_squares
    from {{ sizes }}
    group by segment
),
of_items as (
    select segment, sum({{ product('count', 'count') }}) as count_squares
    from (
        select {{ 'segment' if lines.segments else '1 as segment' }}, count(*) as count
        from {{ held }}
        where item is not null
        group by {{ 'segment, ' if lines.segments }}item
    ) as items
    group by segment
),
-- Both are times the squared number of baskets, which keeps them whole.
variances as (
    select segment, lines, baskets * size_squares - lines * lines as actual, baskets * lines - count_squares as independent
    from of_sizes
    join of_items using (segment)
)
select segment, (actual - independent) / (lines * lines) as spread
from variances
where actual > independent
