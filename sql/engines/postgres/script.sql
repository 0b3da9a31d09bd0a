{% extends 'pipeline/script/script.sql' %}

{% block settings %}
set local client_encoding = 'UTF8';
set local client_min_messages = warning;
{% include 'engines/postgres/lock.sql' %};
select set_config(name, wanted, true) from (
{% include 'engines/postgres/settings.sql' %}

) as settings;
{% endblock %}

{% block objects %}{% include 'engines/postgres/objects.sql' %}{% endblock %}

{% block after_step %}
{% if name == lines %}
{% include 'engines/postgres/exact_items.sql' %}

{% endif %}
analyze {{ name }};
{% endblock %}

{% block publish %}
{% with tables=result.tables, views=result.views, existing=[], unchecked=true %}{% include 'engines/postgres/publish.sql' %}{% endwith %}
{% endblock %}
