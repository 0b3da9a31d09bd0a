{# Creates or replaces a stored result from a script. Each part is a view on a table. #}
{% for name, select in result.tables.items() %}
{% set table = name[:-1] ~ '_00000000`' %}
drop table if exists {{ table }};
create table {{ table }}{{ described(comment) }} as
{{ select }};
create or replace view {{ name }}{{ described(comment) }} as select * from {{ table }};

{% endfor %}
{% for name, select in result.views.items() %}
create or replace view {{ name }}{{ described(comment) }} as
{{ select }};

{% endfor %}
