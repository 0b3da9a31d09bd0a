-- One row per element of an array, with the position of the row that holds the array.
{% set kept = columns | reject('eq', position) | map('identifier') | join(', ') %}
select {{ kept }}, {{ position }}, {{ explode_or_null(array) }} as {{ element }}
from (select {{ kept }}, {{ row_id() }} - 1 as {{ position }} from {{ rows }} as source) as numbered
