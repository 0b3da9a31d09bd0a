{# The expressions that PostgreSQL spells its own way. duckdb.sql says what they are for. #}
{% from 'dialects/by_join.sql' import decoded_by_join %}

{# Types. PostgreSQL 15 has no cast that can fail quietly. #}
{% macro cast(value, type) %}cast({{ value }} as {{ {'double': 'double precision', 'texts': 'text[]'}.get(type, type) }}){% endmacro %}
{% macro try_cast(value, type) %}cast({{ value }} as {{ type }}){% endmacro %}
{% macro try_number(text) -%}
case when {{ text }} ~* '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,2})? *$' then {{ cast(text, 'double') }} end
{%- endmacro %}
{% macro utc_now() %}timezone('UTC', now()){% endmacro %}

{# Numbers #}
{% macro ratio(top, bottom) %}cast({{ top }} as double precision) / {{ bottom }}{% endmacro %}
{% macro product(left, right) %}(cast({{ left }} as double precision) * {{ right }}){% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} / {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}(cast({{ number }} as double precision) = 'NaN'){% endmacro %}
{% macro numbers_below(stop) %}generate_series(0, ({{ stop }}) - 1){% endmacro %}

{# Rows. A message that is no number fails its cast, and is quoted in the error. #}
{% macro row_id() %}cast(row_number() over () as integer){% endmacro %}
{% macro stop_after(rows) %}limit {{ rows }}{% endmacro %}
{% macro one_partition(number) %}{% endmacro %}
{% macro any_order(column) %}{% endmacro %}
{% macro same(left, right) %}array[{{ left }}] = array[{{ right }}]{% endmacro %}
{% macro fail(message) %}cast(concat({{ message }}, left(random()::text, 0)) as boolean){% endmacro %}

{# Text. An array of varchar would not compare with array['a']; nullif makes it text, and leaves other types. #}
{% macro exact_text(text) %}cast({{ text }} as text) collate "C"{% endmacro %}
{% macro lower_case(text) %}lower({{ text }} collate "default"){% endmacro %}
{% macro plain_item(item, kind) %}{{ exact_text(item) if kind == 'text' else item if kind else 'nullif(%s, null)' % item }}{% endmacro %}
{% macro matches(text, pattern) %}({{ text }} ~ {{ pattern | literal }}){% endmacro %}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{% macro ellipsis() -%}
convert_from(decode(case when getdatabaseencoding() = 'UTF8' then 'e280a6' else '2e2e2e' end, 'hex'), 'UTF8')
{%- endmacro %}
{% macro is_text(value) %}pg_typeof({{ value }}) in (select oid from pg_type where typcategory in ('S', 'E')){% endmacro %}
{% macro item_order(kind) -%}
{# Only in UTF-8 is the order of the bytes that of the code points. #}
{% set code_points = "convert_to(cast(item as text), 'UTF8')" %}
{% if kind in ('text', 'enum') %}{{ code_points }}
{%- elif kind %}item
{%- else %}case when {{ is_text('item') }} then {{ code_points }} end, item
{%- endif %}
{%- endmacro %}

{# Words of 64 bits #}
{% macro word_with_bit(position) %}(1::bigint << ({{ position }})::integer){% endmacro %}
{% macro bit_count(word) %}bit_count(({{ word }})::bit(64)){% endmacro %}
{% macro xor(left, right) %}({{ left }} # {{ right }}){% endmacro %}
{% macro random_key(code, seed) %}hashint4extended({{ code }}, {{ seed }}){% endmacro %}

{# Arrays #}
{% macro array_of(elements) %}array[{{ elements }}]{% endmacro %}
{% macro no_integers() %}array[]::integer[]{% endmacro %}
{% macro any_length(array, type) %}{{ array }}{% endmacro %}
{% macro length(array) %}cardinality({{ array }}){% endmacro %}
{% macro element(array, position) %}({{ array }})[{{ position }}]{% endmacro %}
{% macro append(array, element) %}array_append({{ array }}, {{ element }}){% endmacro %}
{% macro concat(left, right) %}({{ left }} || {{ right }}){% endmacro %}
{% macro contains(array, element) %}({{ element }} = any({{ array }})){% endmacro %}
{% macro overlaps(left, right) %}({{ left }} && {{ right }}){% endmacro %}
{% macro first(array, n) %}({{ array }})[1:{{ n }}]{% endmacro %}
{% macro sorted(array) %}array(select x from unnest({{ array }}) as x order by x){% endmacro %}
{% macro mapped(array, expression) %}array(select {{ expression }} from unnest({{ array }}) as x){% endmacro %}
{% macro mapped_with_position(array, expression) %}array(select {{ expression }} from unnest({{ array }}) with ordinality as elements (x, i)){% endmacro %}
{% macro filtered(array, condition) %}array(select x from unnest({{ array }}) as x where {{ condition }}){% endmacro %}
{% macro xor_of(array) %}(select bit_xor(x) from unnest({{ array }}) as x){% endmacro %}
{% macro elements_at(array, positions) %}{{ mapped(positions, element(array, 'x')) }}{% endmacro %}
{% macro joined(array) %}array_to_string({{ array }}, ', '){% endmacro %}
{% macro collect(element, order=none) %}array_agg({{ element }}{{ ' order by ' ~ order if order }}){% endmacro %}
{% macro explode(array) %}unnest({{ array }}){% endmacro %}
{% macro explode_or_null(array) %}unnest(case when cardinality({{ array }}) > 0 then {{ array }} else '{NULL}' end){% endmacro %}
{% macro split(text, separator) %}string_to_array({{ text }}, {{ separator }}){% endmacro %}
{% macro listed(text) -%}
array(select coalesce(m[1], m[2], m[3]) from regexp_matches({{ text }}, ' *(?:"([^"]*)"|''([^'']*)''|([^,"'' ][^,]*))', 'g') as m)
{%- endmacro %}

{% macro decoded(itemsets, columns, dictionary, arrays) -%}
{{ decoded_by_join(itemsets, columns, dictionary, arrays, explode, collect) }}
{%- endmacro %}

{% macro create_scratch(name) %}create temp table {{ name }} as{% endmacro %}

{# 160 is the no-break space only in these encodings. #}
{% macro trimmed(text) -%}
nullif(btrim({{ text }}, E' \t\n' || (
    select chr(case when getdatabaseencoding() ~ '^(UTF8|LATIN|ISO|WIN12)' then 160 else 32 end))), '')
{%- endmacro %}

{# Only PostgreSQL has this: runs that write the same result take turns. #}
{% macro lock_result(schema, prefix) %}select pg_advisory_xact_lock(hashtext({{ schema }}), hashtext({{ prefix | literal }})){% endmacro %}
