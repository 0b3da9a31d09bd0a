-- The same baskets, under the names of the source's columns.
select {% for column, name in names.items() %}{{ column }} as {{ name | identifier }}, {% endfor %}items
from {{ keys }} as keys
