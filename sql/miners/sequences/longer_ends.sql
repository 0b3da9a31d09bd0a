-- One row per new sequence of several steps and event from which it can go on.
{% from 'miners/sequences/macros.sql' import follows, near, reachable %}
select
    level.id as id,
    cast({{ size }} as {{ integer }}) as size,
    level.count as count,
    ends.customer as customer,
    {{ 'min(steps.tick)' if gap is none else 'steps.tick' }} as tick
from {{ level }} as level
join {{ ends }} as ends on ends.id = level.parent
join {{ reachable(occurrences, gap) }} as steps on steps.id = level.step and {{ near(gap) }}
where {{ follows(gap) }} and level.count >= {{ least }}
group by level.id, level.count, ends.customer{{ ', steps.tick' if gap is not none }}
