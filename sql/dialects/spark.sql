{# The expressions that Spark spells its own way. duckdb.sql says what they are for. #}
{% from 'dialects/by_join.sql' import decoded_by_join %}

{# Types #}
{% macro cast(value, type) %}cast({{ value }} as {{ {'text': 'string', 'texts': 'array<string>', 'timestamp': 'timestamp_ntz'}.get(type, type) }}){% endmacro %}
{% macro try_cast(value, type) %}try_cast({{ value }} as {{ type }}){% endmacro %}
{% macro try_number(text) %}try_cast({{ text }} as double){% endmacro %}
{% macro utc_now() %}convert_timezone('UTC', localtimestamp()){% endmacro %}

{# Numbers #}
{% macro ratio(top, bottom) %}cast({{ top }} as double) / {{ bottom }}{% endmacro %}
{% macro product(left, right) %}(cast({{ left }} as double) * {{ right }}){% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} div {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}isnan({{ number }}){% endmacro %}
{% macro numbers_below(stop) %}explode(sequence(0, ({{ stop }}) - 1)){% endmacro %}

{# Rows. Consecutive ids or a limit would send all rows through one task. Windows over all rows are
   only opened on small tables, so their partition is a constant that spares the log a warning. #}
{% macro row_id() %}(monotonically_increasing_id() + 1){% endmacro %}
{% macro stop_after(rows) %}{% endmacro %}
{% macro one_partition(number) %}partition by least(abs({{ number }}), 0) {% endmacro %}
{% macro any_order(column) %} order by {{ column }}{% endmacro %}
{% macro same(left, right) %}{{ left }} <=> {{ right }}{% endmacro %}
{% macro fail(message) %}raise_error({{ message }}){% endmacro %}

{# Text #}
{% macro exact_text(text) %}cast({{ text }} as string){% endmacro %}
{% macro lower_case(text) %}lower({{ text }}){% endmacro %}
{% macro plain_item(item, kind) %}{{ exact_text(item) if kind == 'text' else item }}{% endmacro %}
{% macro matches(text, pattern) %}regexp_like({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | replace('\\', '$') | literal }}){% endmacro %}
{% macro ellipsis() %}'…'{% endmacro %}
{% macro is_text(value) %}typeof({{ value }}) rlike '^(string|char|varchar)'{% endmacro %}
{% macro item_order(kind) %}item{% endmacro %}

{# Words of 64 bits #}
{% macro word_with_bit(position) %}shiftleft(1L, cast({{ position }} as integer)){% endmacro %}
{% macro bit_count(word) %}bit_count({{ word }}){% endmacro %}
{% macro xor(left, right) %}({{ left }} ^ {{ right }}){% endmacro %}
{% macro random_key(code, seed) %}xxhash64({{ seed }}L, cast({{ code }} as bigint)){% endmacro %}

{# Arrays #}
{% macro array_of(elements) %}array({{ elements }}){% endmacro %}
{% macro no_integers() %}cast(array() as array<integer>){% endmacro %}
{% macro any_length(array, type) %}{{ array }}{% endmacro %}
{% macro length(array) %}array_size({{ array }}){% endmacro %}
{% macro element(array, position) %}try_element_at({{ array }}, cast({{ position }} as integer)){% endmacro %}
{% macro append(array, element) %}array_append({{ array }}, {{ element }}){% endmacro %}
{% macro concat(left, right) %}concat({{ left }}, {{ right }}){% endmacro %}
{% macro contains(array, element) %}array_contains({{ array }}, {{ element }}){% endmacro %}
{% macro overlaps(left, right) %}arrays_overlap({{ left }}, {{ right }}){% endmacro %}
{% macro first(array, n) %}slice({{ array }}, 1, {{ n }}){% endmacro %}
{% macro sorted(array) %}sort_array({{ array }}){% endmacro %}
{% macro mapped(array, expression) %}transform({{ array }}, x -> {{ expression }}){% endmacro %}
{% macro mapped_with_position(array, expression) %}zip_with({{ array }}, transform({{ array }}, (x, i) -> i + 1), (x, i) -> {{ expression }}){% endmacro %}
{% macro filtered(array, condition) %}filter({{ array }}, x -> {{ condition }}){% endmacro %}
{% macro xor_of(array) %}aggregate({{ array }}, 0L, (so_far, x) -> so_far ^ x){% endmacro %}
{% macro elements_at(array, positions) %}{{ mapped(positions, element(array, 'x')) }}{% endmacro %}
{% macro joined(array) %}array_join(cast({{ array }} as array<string>), ', '){% endmacro %}
{% macro collect(element, order=none) -%}
{{ 'sort_array(collect_list(struct(%s as place, %s as value))).value' % (order, element) if order else 'collect_list(%s)' % element }}
{%- endmacro %}
{% macro explode(array) %}explode({{ array }}){% endmacro %}
{% macro explode_or_null(array) %}explode_outer({{ array }}){% endmacro %}
{% macro split(text, separator) %}split({{ text }}, concat(r'\Q', {{ separator }}, r'\E')){% endmacro %}
{% macro listed(text) -%}
transform(
    regexp_extract_all({{ text }}, r'"[^"]*"|\x27[^\x27]*\x27|[^,"\x27 ][^,]*', 0),
    x -> regexp_replace(x, r'^(["\x27])(.*)\1$', '$2'))
{%- endmacro %}

{% macro decoded(itemsets, columns, dictionary, arrays) -%}
{{ decoded_by_join(itemsets, columns, dictionary, arrays, explode, collect) }}
{%- endmacro %}

{# Only scripts use this: a temporary view would be planned again inside every later one. #}
{% macro create_scratch(name) %}create table {{ name }} as{% endmacro %}

{% macro trimmed(text) %}nullif(regexp_replace({{ text }}, r'^[\h\n]+|[\h\n]+$', ''), ''){% endmacro %}
