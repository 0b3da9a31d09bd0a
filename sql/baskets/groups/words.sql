-- One row per word of baskets, with their group.
select {{ shift_right('number', 6) }} as word, group_id from {{ baskets }} where place % 64 = 0
