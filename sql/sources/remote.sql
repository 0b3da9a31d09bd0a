{# The needed columns of the rows that meet the user's condition. This runs in another database,
   so it keeps to SQL that all of them read, apart from the three ways to ask for the first rows. #}
select {{ 'top %d ' % first_rows if cap == 'top' }}
{%- for column in columns %}source.{{ column }}{{ ', ' if not loop.last }}{% else %}*{% endfor %}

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
{% if no_rows %}
where 1 = 0
{% endif %}
{% if cap == 'limit' %}
limit {{ first_rows }}
{% elif cap == 'fetch' %}
fetch first {{ first_rows }} rows only
{% endif %}
