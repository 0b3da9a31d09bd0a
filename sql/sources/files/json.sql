-- One row per value, with a column for each of its keys.
select
{% for field in fields %}
{% if field.type == 'JSON' %}
    nullif(json_extract(json, {{ field.pointer | literal }}), 'null')
{%- elif field.is_nested %}
    json_transform(texts[{{ loop.index }}], {{ field.type | literal }})
{%- else %}
    cast(texts[{{ loop.index }}] as {{ field.type }})
{%- endif %} as {{ field.name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
from (
    select json, json_extract_string(json, {{ fields | map(attribute='pointer') | list | literal }}) as texts
    from {{ values }} as source
) as extracted
