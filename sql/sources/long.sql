-- One row per line of a basket: the source has them already.
select
{% for key in keys %}
    {{ key.name | identifier }} as key_{{ loop.index }},
{% endfor %}
    {{ exact_text(item.name | identifier) if item.kind == 'text' else item.name | identifier }} as item
from {{ source }} as source
