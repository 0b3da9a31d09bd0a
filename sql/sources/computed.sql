-- The same rows, with the user's expression as one more column.
{% set value = '(\n%s\n)' % expression %}
select source.*, {{ plain_item(value, kind) if kind else value }} as {{ name }}
from {{ rows.relation }} as source
