{# Where Spark differs from ../default.sql, which says what each macro is for. #}
{% set title = 'Spark' %}
{% set script_template = 'engines/spark/script' %}
{% set quotes = '``' %}
{% set names_are_plain = true %}
{% set computes_a_cte_once = false %}
{% set script_steps_are_private = false %}
{% set stores_parts_in_one_view = true %}
{% set type_names = {'text': 'string', 'texts': 'array<string>', 'doubles': 'array<double>', 'timestamp': 'timestamp_ntz'} %}

{% macro utc_now() %}convert_timezone('UTC', localtimestamp()){% endmacro %}
{% macro ticks(time, type) -%}
{% if type == 'timestamp' %}unix_micros({{ time }})
{%- else %}timestampdiff(microsecond, timestamp_ntz'1970-01-01 00:00:00', cast({{ time }} as timestamp_ntz))
{%- endif %}
{%- endmacro %}
{% macro quotient(top, bottom) %}({{ top }} div {{ bottom }}){% endmacro %}

{# Rows. Consecutive ids or a limit would send all rows through one task. Windows over all rows are
   only opened on small tables, so their partition is a constant that spares the log a warning. #}
{% macro row_id() %}(monotonically_increasing_id() + 1){% endmacro %}
{% macro stop_after(rows) %}{% endmacro %}
{% macro one_partition(number) %}partition by least(abs({{ number }}), 0) {% endmacro %}
{% macro any_order(column) %} order by {{ column }}{% endmacro %}
{% macro fail(message) %}raise_error({{ message }}){% endmacro %}
{% macro described(comment) %} comment {{ comment | literal }}{% endmacro %}
{# Only scripts use this: a temporary view would be planned again inside every later one. #}
{% macro create_scratch(name) %}create table {{ name }} as{% endmacro %}

{# Text. Escapes depend on the session's settings, and Spark would fill in ${name}. #}
{% macro string_literal(text) -%}
{% if "'" in text or '\\' in text or '${' in text %}cast(x'{{ text.encode().hex() }}' as string){% else %}'{{ text }}'{% endif %}
{%- endmacro %}
{% macro exact_text(text) %}cast({{ text }} as string){% endmacro %}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | replace('\\', '$') | literal }}){% endmacro %}

{# Bits #}
{% macro shift_left(number, places) %}shiftleft({{ number }}, {{ places }}){% endmacro %}
{% macro shift_right(number, places) %}shiftright({{ number }}, {{ places }}){% endmacro %}
{% macro random_key(code, seed) %}xxhash64({{ seed }}L, cast({{ code }} as bigint)){% endmacro %}

{# Arrays #}
{% macro array_of(elements) %}array({{ elements }}){% endmacro %}
{% macro no_integers() %}cast(array() as array<integer>){% endmacro %}
{% macro length(array) %}array_size({{ array }}){% endmacro %}
{% macro element(array, position) %}try_element_at({{ array }}, cast({{ position }} as integer)){% endmacro %}
{% macro first(array, n) %}slice({{ array }}, 1, {{ n }}){% endmacro %}
{% macro overlaps(left, right) %}arrays_overlap({{ left }}, {{ right }}){% endmacro %}
{% macro sorted(array) %}sort_array({{ array }}){% endmacro %}
{% macro sorted_set(element) %}sort_array(collect_set({{ element }})){% endmacro %}
{% macro mapped(array, expression) %}transform({{ array }}, x -> {{ expression }}){% endmacro %}
{% macro mapped_with_position(array, expression) %}zip_with({{ array }}, transform({{ array }}, (x, i) -> i + 1), (x, i) -> {{ expression }}){% endmacro %}
{% macro filtered(array, condition) %}filter({{ array }}, x -> {{ condition }}){% endmacro %}
{% macro xor_of(array) %}aggregate({{ array }}, 0L, (so_far, x) -> so_far ^ x){% endmacro %}
{% macro sum_of(doubles) %}aggregate({{ doubles }}, 0D, (so_far, x) -> so_far + x){% endmacro %}
{% macro joined(array, separator=', ') %}array_join(cast({{ array }} as array<string>), '{{ separator }}'){% endmacro %}
{% macro split(text, separator) %}split({{ text }}, concat(r'\Q', {{ separator }}, r'\E')){% endmacro %}
{% macro collect(element, order=none) -%}
{{ 'sort_array(collect_list(struct(%s as place, %s as value))).value' % (order, element) if order else 'collect_list(%s)' % element }}
{%- endmacro %}

{# Unnesting #}
{% macro explode(array) %}explode({{ array }}){% endmacro %}
{% macro explode_or_null(array) %}explode_outer({{ array }}){% endmacro %}
{% macro numbers_below(stop) %}explode(sequence(0, ({{ stop }}) - 1)){% endmacro %}
