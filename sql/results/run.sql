-- One row: what was mined, and how.
select
{% for name, type in columns.items() %}
    {{ cast(summary[name] | literal, type) }} as {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
