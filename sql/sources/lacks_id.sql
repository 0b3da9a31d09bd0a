-- One row if a line has an item's name and not its id.
select label from {{ lines.relation }} as lines where item is null and label is not null limit 1
