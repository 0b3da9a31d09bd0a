-- At most one row: the first line that has more or fewer values than there are attributes.
select line from {{ records }} where not fits order by line asc limit 1
