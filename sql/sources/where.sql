-- The source's rows that meet the user's condition.
select *
from {{ source }}{{ ' as source' if source.startswith('(') }}
where (
{{ where }}
)
