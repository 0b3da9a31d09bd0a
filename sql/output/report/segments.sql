-- One row per segment that has rules, with their number.
select {{ 'segment' if features.by else '1 as segment' }}, count(*) as rules
from {{ rules }} as rules
{{ 'group by segment' if features.by }}
