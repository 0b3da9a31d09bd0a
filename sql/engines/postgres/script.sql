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
{% for name, column in result.indexed.items() %}
{% set index %}
begin
    if not exists (select from pg_index where indrelid = {{ name | literal }}::regclass) then
        create index on {{ name }} using hash ({{ column | identifier }});
    end if;
end
{%- endset %}
do {{ index | literal }};
{% endfor %}
{% endblock %}
