{# Where ClickHouse differs from ../default.sql, which says what each macro is for. #}
{% set title = 'ClickHouse' %}
{% set script_template = 'engines/clickhouse/script' %}
{% set quotes = '``' %}
{% set backslash_escapes_names = true %}
{% set computes_a_cte_once = false %}
{% set repeats_no_join = false %}
{% set type_names = {
    'double': 'Float64', 'text': 'String', 'texts': 'Array(String)', 'doubles': 'Array(Float64)',
    'timestamp': "DateTime64(6, 'UTC')",
} %}

{# By default an unmatched row of a left join is 0, so is the least of no rows, a cast refuses NULL,
   and an alias hides a column of its name. Joins are made as they are written: the planner knows
   nothing of a scratch table's columns, and would join the words of all itemsets to each other. #}
{% macro as_standard_sql(select) -%}
select * from (
{{ select }}
) settings
    join_use_nulls = 1, aggregate_functions_null_for_empty = 1, cast_keep_nullable = 1,
    prefer_column_name_to_alias = 1, use_variant_as_common_type = 0, transform_null_in = 0,
    short_circuit_function_evaluation = 'enable', joined_subquery_requires_alias = 0,
    allow_suspicious_low_cardinality_types = 1, output_format_arrow_string_as_string = 1,
    query_plan_optimize_join_order_limit = 1
{%- endmacro %}

{# Types. An array is never NULL, but empty. #}
{% macro cast(value, type) -%}
{% set name = dialect.type_names.get(type, type) %}
cast({{ '[]' if value == 'null' and name.startswith('Array') else value }} as {{ name }})
{%- endmacro %}
{% macro try_cast(value, type) -%}
accurateCastOrNull({{ value }}, {{ dialect.string_literal((type[15:-1] if type.startswith('LowCardinality(') else type)) }})
{%- endmacro %}
{% macro try_number(text) %}toFloat64OrNull(trimBoth({{ text }})){% endmacro %}
{% macro utc_now() %}now64(6, 'UTC'){% endmacro %}
{% macro ticks(time, type) -%}
{% if 'Time' not in type %}toInt64(toInt32(toDate32({{ time }}))) * 86400000000
{%- elif dialect.ticks_per_second(type) | int > 10**6 %}toUnixTimestamp64Nano({{ time }})
{%- else %}toUnixTimestamp64Micro(toDateTime64({{ time }}, 6))
{%- endif %}
{%- endmacro %}
{% macro ticks_per_second(type) %}{{ 10**9 if type.partition('DateTime64(')[2][:1] in ('7', '8', '9') else 10**6 }}{% endmacro %}

{% macro quotient(top, bottom) %}intDiv({{ top }}, {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}isNaN({{ dialect.cast(number, 'double') }}){% endmacro %}

{# Rows. A plain cast wraps, and a constant would be thrown while the statement is planned. #}
{% macro row_id() %}accurateCast(row_number() over (), 'Int32'){% endmacro %}
{% macro fail(message) %}throwIf(materialize(1), {{ message }}){% endmacro %}
{% macro as_it_stands() %}{% endmacro %}
{% macro numbers_up_to(n, column) %}(select toInt32(number + 1) as {{ column }} from numbers({{ n }})) as numbers{% endmacro %}
{% macro create_scratch(name) %}create temporary table {{ name }} as{% endmacro %}

{# Text. Plain functions count bytes, and an enum would sort in the order of its declaration. #}
{% macro string_literal(text) %}'{{ text | replace('\\', '\\\\') | replace("'", "\\'") }}'{% endmacro %}
{% macro exact_text(text) %}cast({{ text }} as String){% endmacro %}
{% macro item_order(kind) -%}
{% if kind == 'enum' %}toString(item)
{%- elif kind %}item
{%- else %}case when {{ dialect.is_text('item') }} then toString(item) end, item
{%- endif %}
{%- endmacro %}
{% macro is_text(value) %}match(toTypeName({{ value }}), 'String|Enum'){% endmacro %}
{% macro lower_case(text) %}lowerUTF8({{ text }}){% endmacro %}
{% macro characters(text) %}lengthUTF8({{ text }}){% endmacro %}
{% macro text_from(text, start, characters) %}substringUTF8({{ text }}, {{ start }}, {{ characters }}){% endmacro %}
{% macro matches(text, pattern) %}match({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro replaced(text, pattern, by) %}replaceRegexpAll({{ text }}, {{ pattern | literal }}, {{ by | literal }}){% endmacro %}
{% macro trimmed(text, is_one_of_many=false) -%}
nullif({{ dialect.replaced(text, '^[%s]+|[%s]+$' % (dialect.blanks, dialect.blanks), '') }}, '')
{%- endmacro %}

{# Bits. A shift keeps the width of its number, which for a literal is the least that holds it. #}
{% macro bit_and(left, right) %}bitAnd({{ left }}, {{ right }}){% endmacro %}
{% macro bit_or(left, right) %}bitOr({{ left }}, {{ right }}){% endmacro %}
{% macro xor(left, right) %}bitXor({{ left }}, {{ right }}){% endmacro %}
{% macro shift_left(number, places) %}bitShiftLeft(toInt64({{ number }}), {{ places }}){% endmacro %}
{% macro shift_right(number, places) %}bitShiftRight({{ number }}, {{ places }}){% endmacro %}
{% macro bit_count(word) %}toInt32(bitCount({{ word }})){% endmacro %}
{% macro random_key(code, seed) %}toInt64(intHash64(bitXor(toInt64({{ code }}), {{ seed }}))){% endmacro %}
{% macro or_of_all(word) %}assumeNotNull(groupBitOr({{ word }})){% endmacro %}
{% macro xor_of_all(word) %}groupBitXor({{ word }}){% endmacro %}

{# Arrays. None can be NULL, so what they are made from must not be either. #}
{% macro array_of(elements) %}[{{ elements }}]{% endmacro %}
{% macro no_integers() %}emptyArrayInt32(){% endmacro %}
{% macro length(array) %}toInt32(length({{ array }})){% endmacro %}
{% macro element(array, position) %}arrayElementOrNull({{ array }}, {{ position }}){% endmacro %}
{% macro first(array, n) %}arraySlice({{ array }}, 1, assumeNotNull({{ n }})){% endmacro %}
{% macro append(array, element) %}arrayPushBack({{ array }}, assumeNotNull({{ element }})){% endmacro %}
{% macro concat(left, right) %}arrayConcat({{ left }}, {{ right }}){% endmacro %}
{% macro contains(array, element) %}has({{ array }}, {{ element }}){% endmacro %}
{% macro overlaps(left, right) %}hasAny({{ left }}, {{ right }}){% endmacro %}
{% macro sorted(array) %}arraySort({{ array }}){% endmacro %}
{% macro mapped(array, expression) %}arrayMap(x -> {{ expression }}, {{ array }}){% endmacro %}
{% macro mapped_with_position(array, expression) %}arrayMap((x, i) -> {{ expression }}, {{ array }}, arrayEnumerate({{ array }})){% endmacro %}
{% macro filtered(array, condition) %}arrayFilter(x -> {{ condition }}, {{ array }}){% endmacro %}
{% macro xor_of(array) %}assumeNotNull(arrayReduce('groupBitXor', {{ array }})){% endmacro %}
{% macro sum_of(doubles) %}arraySum({{ doubles }}){% endmacro %}
{% macro joined(array, separator=', ') %}arrayStringConcat({{ array }}, '{{ separator }}'){% endmacro %}
{% macro split(text, separator) %}splitByString({{ separator }}, coalesce({{ text }}, '')){% endmacro %}
{% macro all_matches(text, pattern) %}extractAll(coalesce({{ text }}, ''), {{ pattern | literal }}){% endmacro %}
{% macro collect(element, order=none) -%}
{{ 'arrayMap(placed -> placed.2, arraySort(groupArray((%s, assumeNotNull(%s)))))' % (order, element) if order else 'groupArray(%s)' % element }}
{%- endmacro %}
{% macro sorted_set(element) %}arraySort(arrayDistinct(groupArray({{ element }}))){% endmacro %}

{# Unnesting #}
{% macro explode(array) %}arrayJoin({{ array }}){% endmacro %}
{% macro explode_or_null(array) %}arrayJoin(emptyArrayToSingle(arrayMap(x -> toNullable(x), {{ array }}))){% endmacro %}
{% macro numbers_below(stop) %}arrayJoin(range(toInt32(assumeNotNull({{ stop }})))){% endmacro %}

{# The whole dictionary is one constant array, which every row indexes. #}
{% macro decoded(itemsets, columns, dictionary, arrays) -%}
select {{ columns | join(', ') }}
{%- for name, column in arrays.items() %}, arrayMap(x -> (select {{ dialect.collect(column, 'code') }} from {{ dictionary }} as dictionary)[x], codes) as {{ name }}{% endfor %}

from {{ itemsets }} as itemsets
{%- endmacro %}
