-- One row per frequent sequence of {{ size }} items in several steps: its `parent`, and one more `step`.
{% from 'miners/sequences/macros.sql' import follows, near, new_id, reachable %}
{% set customers = 'count(*)' if gap is none else 'count(distinct ends.customer)' %}
with steps as (
{% if gap is none %}
    -- A step follows if its last occurrence does.
    select id, size, count, customer, max(tick) as tick from {{ occurrences }} as occurrences group by id, size, count, customer
{% else %}
    select * from {{ reachable(occurrences, gap) }} as occurrences
{% endif %}
),
counts as (
    select ends.id as parent, steps.id as step, {{ customers }} as count
    from (select id, {{ size }} - size as missing, customer, tick from {{ ends }} as ends where count >= {{ least }}) as ends
    join steps on {{ near(gap) }} and steps.size = ends.missing
    where {{ follows(gap) }} and steps.count >= {{ least }}
    group by ends.id, steps.id
    having {{ customers }} >= {{ least }}
    {{ stop_after(limit) }}
)
select
    {{ new_id(size, false) }} as id,
    {{ concat('parents.codes', 'added.codes') }} as codes,
    {{ concat('parents.steps', mapped('added.steps', 'cast(x + parents.last_step as %s)' % integer)) }} as steps,
    cast(counts.count as {{ bigint }}) as count,
    parents.count as count_before,
    parent,
    step
from counts
join (select *, coalesce({{ element('steps', length('steps')) }}, 0) as last_step from {{ sequences }}) as parents on parents.id = counts.parent
join {{ sequences }} as added on added.id = counts.step
