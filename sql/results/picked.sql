-- One row per highlight.
select {{ columns | map('identifier') | join(', ') }}, true as significant
from (
{% for pool, places in picks.items() %}
    select * from {{ pool }} where sqlmine_place in ({{ places | join(', ') }}){{ ' union all' if not loop.last }}
{% endfor %}
) as picked
