{% extends 'pipeline/script/script.sql' %}
{# Spark has no transactions, and its SQL cannot read the catalog. #}
{% block start %}{% endblock %}
{% block end %}{% endblock %}

{% block before_step %}
drop table if exists {{ name }};
{% endblock %}

{% block make_earlier_result_readable %}
{% include 'pipeline/script/own_views.sql' %}

{% endblock %}
{% block earlier_result %}{{ last_view }}{% endblock %}

{% block drop_picks %}
drop view if exists {{ picks }};
{% endblock %}

{% block publish %}{% include 'engines/spark/publish.sql' %}{% endblock %}
