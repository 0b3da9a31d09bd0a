{# A table or a view of a stored result. A table is sorted by its key, if it has one. #}
create or replace {{ kind }} {{ name }}
{% if kind == 'table' %}
engine = MergeTree order by {{ key | identifier ~ ' settings allow_nullable_key = 1' if key else 'tuple()' }}
{% endif %}
comment {{ comment | literal }}
as {{ as_standard_sql(select) }}
