-- One row per line that has a customer and a time, with the time in ticks.
{% set number = cast('by_1', 'double') %}
select *
from (
    select
        key_1,
{% if clock.has_dates %}
        {{ ticks('by_1', time.type) }} as key_2,
{% elif time.kind == 'integer' %}
        {{ cast('by_1', 'bigint') }} as key_2,
{% else %}
        {{ cast('case when abs(%s) < 1e308 then round(%s) end' % (number, 'by_1' if clock.ticks_per_unit == 1 else '%s * %d' % (number, clock.ticks_per_unit)), 'bigint') }} as key_2,
{% endif %}
        item{% for column in lines.details %}, {{ column }}{% endfor %}

    from {{ lines.relation }} as lines
) as lines
where key_1 is not null and key_2 is not null
{% if missing %}
    and not {{ contains(missing | literal, 'lower(%s)' % exact_text(cast('key_1', 'text'))) }}
{% endif %}
