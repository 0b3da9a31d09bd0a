-- One row: the lowest threshold of any segment.
select coalesce(min(min_count), 1) as min_count from {{ segments }}
