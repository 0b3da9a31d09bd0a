-- One row per item, with its lines.
select code, count(*) as lines from {{ lines }} as lines group by code
