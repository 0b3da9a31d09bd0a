-- One row per item of a file of sequences. An event's position may be written before it, as <7>.
with events as (
    select record, unnest(events) as event, generate_subscripts(events, 1) as position
    from (select record, string_split({{ joined('cells', ' ') }}, '-1') as events from {{ records }} as records)
),
cells as (
    select
        record * {{ files }} + {{ file }} as sequence,
        {{ "coalesce(try_cast(regexp_extract(event, '<(\\d+)>', 1) as bigint), position)" if has_times else 'position' }} as position,
        unnest(string_split(event, ' ')) as number
    from events
)
select sequence, position, {{ 'coalesce(name, number)' if names else 'number' }} as item
from cells
{% if names %}
left join {{ names }} as names using (number)
{% endif %}
where number not in ('', '-2') and not starts_with(number, '<')
