-- One row per rule of the shortlist, with its expected count, and the count that it would have if it
-- did just as well as the best of its simpler forms: in confidence, or in adjusted lift.
with forms as (
    select * from {{ forms }} as forms
),
simpler as (
    select candidate as longer_candidate, max({{ ratio('count', 'antecedent_count') }}) as confidence, max(count / expected_count) as adjusted_lift
    from forms
    where not is_itself
    group by candidate
)
select
    shortlist.*,
    own.expected_count,
    own.is_adjusted,
    coalesce(greatest(shortlist.antecedent_count * simpler.confidence, own.expected_count * simpler.adjusted_lift), 0) as count_if_simpler
from {{ shortlist }} as shortlist
join (select candidate as own_candidate, expected_count, is_adjusted from forms where is_itself) as own on own_candidate = shortlist.candidate
left join simpler on longer_candidate = shortlist.candidate
