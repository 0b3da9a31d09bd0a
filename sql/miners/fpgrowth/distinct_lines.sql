-- One row per basket and item of it, from their numbers. The number of a missing item has no match.
select basket as key_1, {{ plain_item('item', kind) }} as item
from {{ lines }} as lines
left join {{ items }} as items on items.number = lines.number
