-- One row: about how many rows each way of counting pairs would join.
with shares as (
    -- An item in half the baskets is in every word; a higher share would only underflow.
    select lines, least({{ ratio('lines', [span, 1] | max) }}, 0.5) as share
    from {{ dictionary }}
)
select
    power(coalesce(sum(1 - power(1 - share, {{ 64 * lanes }})), 0), 2) / 2
        * {{ span // (64 * lanes) + 1 }} as word_pairs,
    power({{ ratio('coalesce(sum(lines), 0)', [census.lines, 1] | max) }}, 2)
        * {{ census.line_pairs | literal }} as line_pairs
from shares
