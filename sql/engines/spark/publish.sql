{# Creates or replaces a stored result from a script, with the views of engines/spark/publishing.py. #}
{% set view = result.parts_view %}
{% macro table(name, number) %}{{ name[:-1] }}_0000000{{ number }}`{% endmacro %}
{% macro switch_to(number) %}
{% macro select_of(name) %}select * from {{ table(name, number) }}{% endmacro %}
{% if view %}
create or replace view {{ view.name }}{{ described(comment) }} as
{% include 'engines/spark/all_parts.sql' %};
{% else %}
{% for name in result.tables %}
create or replace view {{ name }}{{ described(comment) }} as {{ select_of(name) }};
{% endfor %}
{% endif %}
{% endmacro %}
-- The earlier result stays until the new one is written.
{% for name, select in result.tables.items() %}
drop table if exists {{ table(name, 1) }};
create table {{ table(name, 1) }}{{ described(comment) }} as
{{ select }};

{% endfor %}
{{ switch_to(1) }}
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
-- Move the rows, so that the next run finds their names free. Catalogs differ on how to rename.
{% for name in result.tables %}
drop table if exists {{ table(name, 0) }};
create table {{ table(name, 0) }}{{ described(comment) }} as select * from {{ table(name, 1) }};
{% endfor %}
{{ switch_to(0) }}
{% for name in result.tables %}
drop table {{ table(name, 1) }};
{% endfor %}

