-- One row: what was mined, and how.
select
{% for name, type in columns.items() %}
    cast({{ summary[name] | literal }} as {{ type }}) as {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
