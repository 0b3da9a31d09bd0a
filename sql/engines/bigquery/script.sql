{% extends 'pipeline/script/script.sql' %}
{# A transaction of BigQuery cannot make tables, and its catalog can only be read in a named dataset. #}
{% block start %}{% endblock %}
{% block end %}{% endblock %}

{% block make_earlier_result_readable %}
{% include 'pipeline/script/own_views.sql' %}

{{ super() }}
{%- endblock %}

{% block publish %}
{% for kind, selects in (('table', result.tables), ('view', result.views)) %}
{% for name, select in selects.items() %}
create or replace {{ kind }} {{ name }}{{ described(comment) }} as
{{ select }};

{% endfor %}
{% endfor %}
{% endblock %}
