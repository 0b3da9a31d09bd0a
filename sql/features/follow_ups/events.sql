-- One row per event. Events are numbered from 0, customer after customer and in the order of time.
-- An event is in the follow-up of those from `first_followed` on. Of its customer's events, those
-- up to `last_whole` have a whole follow-up.
{% set so_far = 'rows between unbounded preceding and current row' %}
with placed as (
{% if within is none %}
    select key_1, tick, place, greatest(place - 1, 0) as too_early
    from (select key_1, tick, row_number() over (partition by key_1 order by tick asc) - 1 as place from {{ times }}) as placed
{% else %}
    -- A mark at the start of the window before each event counts the events that are earlier still.
    select key_1, tick, max(events) - 1 as place, min(events) as too_early
    from (
        select key_1, tick, sum(is_event) over (partition by key_1 order by moment asc, is_event asc {{ so_far }}) as events
        from (
            select key_1, tick, tick as moment, 1 as is_event from {{ times }}
            union all
            select key_1, tick, tick - {{ within }}, 0 from {{ times }}
        ) as marks
    ) as counted
    group by key_1, tick
{% endif %}
),
customers as (
    select key_1, whole, sum(events) over ({{ one_partition('events') }}order by key_1 asc {{ so_far }}) - events as first_event
    from (
        select
            key_1,
            count(*) as events,
            {{ 'count(*) - 1' if within is none else 'count(case when tick <= last_tick - %d then 1 end)' % needed }} as whole
        from {{ times }} as times
        cross join (select max(tick) as last_tick from {{ times }}) as source
        group by key_1
    ) as counted
)
select
    placed.key_1 as key_1,
    tick,
    cast(first_event as {{ integer }}) as customer,
    cast(first_event + place as {{ integer }}) as event,
    cast(first_event + too_early as {{ integer }}) as first_followed,
    cast(first_event + whole - 1 as {{ integer }}) as last_whole
from placed
join customers on customers.key_1 = placed.key_1
