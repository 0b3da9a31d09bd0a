-- One row: what was mined, and how.
select * from {{ run }} as run
