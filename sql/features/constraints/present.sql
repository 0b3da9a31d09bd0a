-- One row per asked-for item that occurs, as it was asked for.
select text
from (select {{ explode(texts | literal) }} as text) as asked
where {{ try_cast('text', item.type) }} in (select item from {{ relation }} as lines)
{% if item.kind == 'integer' %}
    and {{ try_number('text') }} = floor({{ try_number('text') }})
{% endif %}
