{# The expressions that DuckDB spells its own way. #}

{# Numbers #}
{% macro ratio(top, bottom) %}cast({{ top }} as double) / {{ bottom }}{% endmacro %}
{% macro product(left, right) %}(cast({{ left }} as double) * {{ right }}){% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} // {{ bottom }}){% endmacro %}
{% macro series(start, stop) %}range({{ start }}, {{ stop }}){% endmacro %}

{# Text compares and sorts by code point, whatever the column's collation. #}
{% macro exact_text(text) %}{{ text }} collate "C"{% endmacro %}

{# Words of 64 bits #}
{% macro word_with_bit(position) %}(1::ubigint << ({{ position }})::ubigint){% endmacro %}
{% macro bit_count(word) %}bit_count({{ word }})::integer{% endmacro %}
{% macro xor(left, right) %}xor({{ left }}, {{ right }}){% endmacro %}
{% macro random_key(code, seed) %}hash(xor({{ code }}::bigint, {{ seed }})){% endmacro %}

{# Arrays. A lambda's element is `x`, and its position from 1 is `i`. #}
{% macro no_integers() %}[]::integer[]{% endmacro %}
{% macro length(array) %}len({{ array }}){% endmacro %}
{% macro append(array, element) %}list_append({{ array }}, {{ element }}){% endmacro %}
{% macro concat(left, right) %}list_concat({{ left }}, {{ right }}){% endmacro %}
{% macro contains(array, element) %}list_contains({{ array }}, {{ element }}){% endmacro %}
{% macro overlaps(left, right) %}list_has_any({{ left }}, {{ right }}){% endmacro %}
{% macro first(array, n) %}list_slice({{ array }}, 1, {{ n }}){% endmacro %}
{% macro sorted(array) %}list_sort({{ array }}, 'asc'){% endmacro %}
{% macro mapped(array, expression) %}list_transform({{ array }}, lambda x: {{ expression }}){% endmacro %}
{% macro mapped_with_position(array, expression) %}list_transform({{ array }}, lambda x, i: {{ expression }}){% endmacro %}
{% macro filtered(array, condition) %}list_filter({{ array }}, lambda x: {{ condition }}){% endmacro %}
{% macro xor_of(array) %}list_aggregate({{ array }}, 'bit_xor'){% endmacro %}
{% macro elements_at(array, positions) %}list_select({{ array }}, {{ positions }}){% endmacro %}
{% macro joined(array) %}array_to_string({{ array }}, ', '){% endmacro %}
{% macro collect(element, order=none) %}list({{ element }}{{ ' order by ' ~ order ~ ' asc' if order }}){% endmacro %}
{% macro explode(array) %}unnest({{ array }}){% endmacro %}
{% macro split(text, separator) %}string_split({{ text }}, {{ separator }}){% endmacro %}

{# A cell without the blanks around it; NULL if nothing is left. Looking first is quicker on each
   row, but too slow to plan for hundreds of columns. #}
{% macro trimmed(text, look_first=true) -%}
{% set trim %}trim({{ text }}, ' ' || chr(9) || chr(10) || chr(160) || chr(12288) || chr(65279)){% endset %}
{% if look_first %}
nullif(case
    when ascii({{ text }}) not between 33 and 159 or ascii(right({{ text }}, 1)) not between 33 and 159
    then {{ trim }}
    else {{ text }} end, '')
{%- else %}
nullif({{ trim }}, '')
{%- endif %}
{%- endmacro %}
