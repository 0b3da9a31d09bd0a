-- One row per line of a basket: the source has them already.
{% from 'sources/macros.sql' import key_columns %}
select
    {{ key_columns(keys) }},
    {{ exact_text(item.name | identifier) if item.kind == 'text' else item.name | identifier }} as item
from {{ rows }} as source
