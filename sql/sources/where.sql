-- The source's rows that meet the user's condition.
select *
from {{ rows }}{{ ' as source' if rows.startswith('(') }}
where (
{{ where }}
)
