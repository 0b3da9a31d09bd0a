-- One row: the most items in an antecedent.
select coalesce(max(size), 1) as size from {{ wanted }}
