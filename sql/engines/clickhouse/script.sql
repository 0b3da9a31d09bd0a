{% extends 'pipeline/script/script.sql' %}
{# ClickHouse has no transactions, and the message of an error must be a constant. #}
{% block start %}
-- Stop if an object that sqlmine did not make has one of the result's names.
select
{% for name in names %}
    case when name = {{ name | literal }} then {{ fail((name ~ ' exists and was not made by sqlmine. Choose another name.') | literal) }} end{{ ',' if not loop.last }}
{% endfor %}
from (
{% include 'engines/clickhouse/objects.sql' %}

) as objects
where comment <> {{ comment | literal }};
{% endblock %}
{% block end %}{% endblock %}

{% block before_step %}
drop temporary table if exists {{ name }};
{% endblock %}

{% block make_earlier_result_readable %}
create table if not exists {{ last_table }} (distinct_items Int64) engine = MergeTree order by tuple() comment {{ comment | literal }};
{% endblock %}

{% block publish %}
{% macro spare(name) %}{{ name[:-1] }}_00000000`{% endmacro %}
-- All tables are written before any is exchanged.
{% for final, select in result.tables.items() %}
{% with kind='table', name=spare(final), key=result.indexed.get(final) %}{% include 'engines/clickhouse/create.sql' %}{% endwith %};
create table if not exists {{ final }} as {{ spare(final) }} comment {{ comment | literal }};

{% endfor %}
{% for final in result.tables %}
exchange tables {{ spare(final) }} and {{ final }};
{% endfor %}

{% for name, select in result.views.items() %}
{% with kind='view' %}{% include 'engines/clickhouse/create.sql' %}{% endwith %};

{% endfor %}
{% for final in result.tables %}
drop table {{ spare(final) }};
{% endfor %}
{% endblock %}
