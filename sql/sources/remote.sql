{# Runs in another database, so it keeps to SQL that all of them read. #}
select {% for column in columns %}source.{{ column }}{{ ', ' if not loop.last }}{% endfor %}

{% if where %}
from (
select * from {{ rows }}{{ ' source' if rows.startswith('(') }}
where (
{{ where }}
)
) source
{% else %}
from {{ rows }} source
{% endif %}
