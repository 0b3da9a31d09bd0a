{# Creates or replaces a stored result from a script, with the views of engines/spark/publishing.py. #}
{% macro lasting(name) %}{{ name[:-1] }}_00000000`{% endmacro %}
{% macro spare(name) %}{{ name[:-1] }}_00000001`{% endmacro %}
{% macro select_of(name) %}select * from {{ lasting(name) }}{% endmacro %}
{% set view = result.parts_view %}
-- All tables are written before any is replaced.
{% for name, select in result.tables.items() %}
drop table if exists {{ spare(name) }};
create table {{ spare(name) }}{{ described(comment) }} as
{{ select }};

{% endfor %}
{% for name in result.tables %}
drop table if exists {{ lasting(name) }};
alter table {{ spare(name) }} rename to {{ lasting(name) }};
{% if not view %}
create or replace view {{ name }}{{ described(comment) }} as {{ select_of(name) }};
{% endif %}
{% endfor %}

{% if view %}
create or replace view {{ view.name }}{{ described(comment) }} as
{% include 'engines/spark/all_parts.sql' %};

{% endif %}
{% for name, select in result.views.items() %}
create or replace view {{ name }}{{ described(comment) }} as
{{ select }};

{% endfor %}
{% if view %}
-- An earlier release had a view for each part.
{% for name in result.tables | reverse %}
drop view if exists {{ name }};
{% endfor %}

{% endif %}
