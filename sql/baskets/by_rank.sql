-- Aggregates: these columns of the dictionary as arrays, the commonest item first.
{% for column in columns %}
{{ collect(column, 'rank') }} as {{ column }}{{ ',' if not loop.last }}
{% endfor %}
