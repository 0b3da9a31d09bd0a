-- One row per asked-for item that occurs, as it was asked for.
select asked.text
from (values {% for text in texts %}({{ text | literal }}){{ ', ' if not loop.last }}{% endfor %}) as asked (text)
where try_cast(text as {{ item.type }}) in (select item from {{ relation }} as lines)
{% if item.kind == 'integer' %}
    and try_cast(text as double) = floor(try_cast(text as double))
{% endif %}
