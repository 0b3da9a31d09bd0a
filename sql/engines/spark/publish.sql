{# Creates or replaces a stored result from a script. Each part is a view on a table. #}
{% for name, select in result.tables.items() %}
{% set table = name[:-1] ~ '_00000000`' %}
drop table if exists {{ table }};
create table {{ table }} comment {{ comment | literal }} as
{{ select }};
create or replace view {{ name }} comment {{ comment | literal }} as select * from {{ table }};

{% endfor %}
{% for name, select in result.views.items() %}
create or replace view {{ name }} comment {{ comment | literal }} as
{{ select }};

{% endfor %}
