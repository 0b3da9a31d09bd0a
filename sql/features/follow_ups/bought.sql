-- One row per line, with its event, its item's code, and the event in which that was last bought.
-- That is below 0 if there is none. A customer's lines stay together, which later steps gain from.
{% set first_of_item = 'cast(coalesce(code, 0) as %s) * %d' % (bigint, 2**31) %}
select
    customer, event, first_followed, last_whole, code,
    lag(place, 1, -1) over (partition by customer order by place asc) - {{ first_of_item }} as last_bought
from (
    select customer, event, first_followed, last_whole, code, {{ first_of_item }} + event as place
    from {{ lines.relation }} as lines
    join {{ events }} as events on events.key_1 = lines.key_1 and events.tick = lines.key_2
    left join {{ items }} as items on items.item = lines.item
) as lines
