{# For an engine whose SQL cannot read the catalog. #}
-- Stop, for want of a column, if an object that sqlmine did not make has one of the views' names.
{% for name, columns in view_columns.items() %}
create view if not exists {{ name }}{{ described(comment) }} as
select {% for column in columns %}0 as {{ column | identifier }}{{ ', ' if not loop.last }}{% endfor %} limit 0;
select {{ columns | map('identifier') | join(', ') }} from {{ name }} limit 0;
{% endfor %}
