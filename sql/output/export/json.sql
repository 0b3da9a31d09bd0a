-- Writes rows as one JSON array. JSON has no number for infinity, so that becomes a string.
copy (
    select
{% for column in columns %}
{% set name = column.name | identifier %}
{% if column.type == 'DOUBLE' %}
        case
            when isinf({{ name }}) then to_json(if({{ name }} > 0, 'Infinity', '-Infinity'))
            else to_json({{ name }})
        end as {{ name }},
{% else %}
        {{ name }},
{% endif %}
{% endfor %}
    from {{ rows }}
) to {{ path | literal }} (format json, array true)
