-- One row per frequent item that may be offered. The commonest of a segment has the popularity 0.
select segment, code, row_number() over (partition by segment order by count desc, code asc) - 1 as popularity
from (
    select {{ 'segment' if features.by else '1 as segment' }}, {{ element('codes', 1) }} as code, count
    from {{ itemsets }} as itemsets
    where {{ length('codes') }} = 1
) as singles
where {{ 'code not in %s' % ancestors if ancestors else 'true' }}
{% if codes %}
    and {{ contains(codes | literal, 'code') }}
{% endif %}
