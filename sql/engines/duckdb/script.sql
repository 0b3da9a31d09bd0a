{% extends 'pipeline/script/script.sql' %}
{% block objects %}{% include 'engines/duckdb/objects.sql' %}{% endblock %}
{% block publish %}{% include 'engines/duckdb/publish.sql' %}{% endblock %}
