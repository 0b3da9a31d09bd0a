-- One row per line, with its event, its item's code, and the event in which that was last bought.
select
    *,
    lag(event, 1, -1) over (partition by customer, code order by event asc) as last_bought
from (
    select customer, event, first_followed, last_whole, code
    from {{ lines.relation }} as lines
    join {{ events }} as events on events.key_1 = lines.key_1 and events.tick = lines.key_2
    left join {{ items }} as items on items.item = lines.item
) as lines
