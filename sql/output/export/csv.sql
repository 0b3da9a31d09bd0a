-- Writes rows as CSV. An array becomes JSON, and text that a spreadsheet would run gets a ' first.
copy (
    select
{% for column in columns %}
{% set name = column.name | identifier %}
{% if column.kind == 'list' %}
        to_json({{ name }}) as {{ name }},
{% elif column.kind in ('text', 'enum') %}
        regexp_replace({{ name }}::varchar, '^(\s*[-=+@])', '''\1') as {{ name }},
{% else %}
        {{ name }},
{% endif %}
{% endfor %}
    from {{ rows }}
) to {{ path | literal }} (format csv, header)
