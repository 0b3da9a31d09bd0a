-- One row per segment, with its number of baskets.
{% set kept = 'count(*)' if lines.row_per_basket else quotient(cast('sum(lines)', 'bigint'), lines.copies) %}
select segments.*, coalesce(baskets, 0) as baskets, rows_read - coalesce(rows_kept, 0) as rows_left_out
from {{ lines.segments }} as segments
left join (
    select segment, count(*) as baskets, {{ kept }} as rows_kept from {{ keys }} group by segment
) as counted on counted.segment = segments.segment
