-- One row per row of the source, with the cells of several columns as an array of items.
{% from 'sources/macros.sql' import key_columns %}
select
    {{ key_columns(keys) }},
    {{ array_of(columns | map(attribute='name') | map('identifier') | join(', ')) }} as items
from {{ rows }} as source
