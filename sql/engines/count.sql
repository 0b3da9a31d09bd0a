-- One row: the number of rows.
select count(*) as count from {{ relation }} as counted
