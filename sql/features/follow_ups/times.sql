-- One row per event.
select distinct key_1, key_2 as tick from {{ lines.relation }} as lines
