{% extends 'pipeline/script/script.sql' %}
{# Spark has no transactions, and its SQL cannot read the catalog. #}
{% block start %}{% endblock %}
{% block end %}{% endblock %}

{% block before_step %}
drop table if exists {{ name }};
{% endblock %}

{% block make_sure_of_run %}
-- Stop, for want of a column, if an object that sqlmine did not make has one of the views' names.
{% for name, columns in view_columns.items() %}
create view if not exists {{ name }} comment {{ comment | literal }} as
select {% for column in columns %}0 as {{ column | identifier }}{{ ', ' if not loop.last }}{% endfor %} where false;
select {{ columns | map('identifier') | join(', ') }} from {{ name }} limit 0;
{% endfor %}

create view if not exists {{ run }} comment {{ comment | literal }} as
select 0 as distinct_items where false;
{% endblock %}

{% block drop_picks %}
drop view if exists {{ picks }};
{% endblock %}

{% block publish %}{% include 'engines/spark/publish.sql' %}{% endblock %}
