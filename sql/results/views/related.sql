-- One row per item and partner, the best first.
select * from {{ tables.related }} as related
