-- One row: whether any two nodes drew the same id.
select count(distinct node) as distinct_ids, coalesce(max(depth), 1) as depth from {{ nodes }}
