-- One row per segment, with its number of rules. Without segments, all are in the first.
select segment, count(*) as rules
from (select {{ 'segment' if chosen.found.segments else '1 as segment' }} from {{ chosen.rules }} as rules) as rules
group by segment
