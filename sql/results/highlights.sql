-- The highlights in order: by lift, or by leverage where chance explains every rule.
select *
from {{ table }}
order by
    case when significant then lift else leverage end desc,
    count desc,
    confidence desc,
    antecedent asc,
    consequent asc
