{# Where PostgreSQL differs from ../default.sql, which says what each macro is for. #}
{% set title = 'PostgreSQL' %}
{% set script_template = 'engines/postgres/script' %}
{% set longest_name_bytes = 63 %}
{% set type_names = {'double': 'double precision', 'texts': 'text[]', 'doubles': 'double precision[]'} %}
{% set one_null = "'{NULL}'" %}

{# PostgreSQL 15 has no cast that can fail quietly. #}
{% macro try_cast(value, type) %}cast({{ value }} as {{ type }}){% endmacro %}
{% macro try_number(text) -%}
case when {{ text }} ~* '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,2})? *$' then {{ dialect.cast(text, 'double') }} end
{%- endmacro %}
{% macro is_nan(number) %}({{ dialect.cast(number, 'double') }} = 'NaN'){% endmacro %}

{% macro same(left, right) %}array[{{ left }}] = array[{{ right }}]{% endmacro %}
{# The message fails its cast, and is quoted in the error. random() keeps that from happening early. #}
{% macro fail(message) %}cast(concat({{ message }}, left(random()::text, 0)) as boolean){% endmacro %}

{# Text. An E string means the same under any setting of standard_conforming_strings. #}
{% macro string_literal(text) %}{{ 'E' if '\\' in text }}'{{ text | replace("'", "''") | replace('\\', '\\\\') }}'{% endmacro %}
{% macro exact_text(text) %}cast({{ text }} as text) collate "C"{% endmacro %}
{# An array of varchar would not compare with array['a']. nullif makes it text, and leaves other types. #}
{% macro plain_item(item, kind) %}{{ dialect.exact_text(item) if kind == 'text' else item if kind else 'nullif(%s, null)' % item }}{% endmacro %}
{# Only in UTF-8 is the order of the bytes that of the code points. #}
{% macro item_order(kind) -%}
{% set code_points = "convert_to(cast(item as text), 'UTF8')" %}
{% if kind in ('text', 'enum') %}{{ code_points }}
{%- elif kind %}item
{%- else %}case when {{ dialect.is_text('item') }} then {{ code_points }} end, item
{%- endif %}
{%- endmacro %}
{% macro is_text(value) %}pg_typeof({{ value }}) in (select oid from pg_type where typcategory in ('S', 'E')){% endmacro %}
{% macro lower_case(text) %}lower({{ text }} collate "default"){% endmacro %}
{% macro all_matches(text, pattern) %}array(select found[1] from regexp_matches({{ text }}, {{ pattern | literal }}, 'g') as found){% endmacro %}
{# A database in another encoding could not even parse these characters. #}
{% macro _by_encoding(in_utf8, in_latin, otherwise) -%}
(select convert_from(decode(case
    when getdatabaseencoding() = 'UTF8' then '{{ in_utf8.encode().hex() }}'
    when getdatabaseencoding() ~ '^(LATIN|ISO|WIN12)' then '{{ in_latin.encode().hex() }}'
    else '{{ otherwise.encode().hex() }}' end, 'hex'), 'UTF8'))
{%- endmacro %}
{% macro ellipsis() %}{{ _by_encoding('…', '...', '...') }}{% endmacro %}
{% macro blank_characters() %}{{ _by_encoding(dialect.blanks, ' \t\n\u00a0', ' \t\n') }}{% endmacro %}

{# Bits #}
{% macro xor(left, right) %}({{ left }} # {{ right }}){% endmacro %}
{% macro bit_count(word) %}bit_count(({{ word }})::bit(64)){% endmacro %}
{% macro random_key(code, seed) %}hashint4extended({{ code }}, {{ seed }}){% endmacro %}

{% macro contains(array, element) %}({{ element }} = any({{ array }})){% endmacro %}
