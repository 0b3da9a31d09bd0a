-- One row per item, with its lines.
select item, count(*) as lines from {{ lines }} as lines group by item
