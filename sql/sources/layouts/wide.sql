-- One row per row of the source, with the cells of several columns as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{% set cells = array_of(columns | map(attribute='name') | map('identifier') | join(', ')) %}
select
    {{ key_columns(keys) }},
    {{ filtered(cells, 'x <> ' ~ padding | literal) if padding else cells }} as items
from {{ rows }} as source
