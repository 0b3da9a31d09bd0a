{# The expressions that DuckDB spells its own way. Every dialect has these macros. #}

{# Types #}
{% macro cast(value, type) %}cast({{ value }} as {{ {'text': 'varchar', 'texts': 'varchar[]'}.get(type, type) }}){% endmacro %}
{% macro try_cast(value, type) %}try_cast({{ value }} as {{ type }}){% endmacro %}
{% macro try_number(text) %}try_cast({{ text }} as double){% endmacro %}
{% macro utc_now() %}timezone('UTC', now()){% endmacro %}

{# Numbers #}
{% macro ratio(top, bottom) %}cast({{ top }} as double) / {{ bottom }}{% endmacro %}
{% macro product(left, right) %}(cast({{ left }} as double) * {{ right }}){% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} // {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}isnan({{ number }}){% endmacro %}
{% macro numbers_below(stop) %}unnest(range({{ stop }})){% endmacro %}

{# Rows. Ids are distinct, from 1, and mostly consecutive. A run is stopped after a limit only
   to save work. The next two open a window that has no partition or no order. NULL is the same as
   NULL, in a way that a hash join can use. #}
{% macro row_id() %}cast(row_number() over () as integer){% endmacro %}
{% macro stop_after(rows) %}limit {{ rows }}{% endmacro %}
{% macro one_partition(number) %}{% endmacro %}
{% macro any_order(column) %}{% endmacro %}
{% macro same(left, right) %}{{ left }} is not distinct from {{ right }}{% endmacro %}
{% macro fail(message) %}error({{ message }}){% endmacro %}

{# Text compares and sorts by code point, whatever the column's collation. An item's kind is none
   in a script, which is written without a look at the table. #}
{% macro exact_text(text) %}{{ text }} collate "C"{% endmacro %}
{% macro lower_case(text) %}lower({{ text }}){% endmacro %}
{% macro plain_item(item, kind) %}{{ exact_text(item) if kind == 'text' else item }}{% endmacro %}
{% macro matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{% macro ellipsis() %}'…'{% endmacro %}
{% macro is_text(value) %}regexp_matches(typeof({{ value }}), '^(VARCHAR|ENUM)'){% endmacro %}
{% macro item_order(kind) -%}
{% if kind == 'enum' %}cast(item as varchar) collate "C" asc
{%- elif kind %}item asc
{%- else %}case when {{ is_text('item') }} then cast(item as varchar) end collate "C" asc, item asc
{%- endif %}
{%- endmacro %}

{# Words of 64 bits #}
{% macro word_with_bit(position) %}(1::ubigint << ({{ position }})::ubigint){% endmacro %}
{% macro bit_count(word) %}bit_count({{ word }})::integer{% endmacro %}
{% macro xor(left, right) %}xor({{ left }}, {{ right }}){% endmacro %}
{% macro random_key(code, seed) %}hash(xor({{ code }}::bigint, {{ seed }})){% endmacro %}

{# Arrays. A lambda's element is `x`, and its position from 1 is `i`. #}
{% macro array_of(elements) %}array[{{ elements }}]{% endmacro %}
{% macro no_integers() %}[]::integer[]{% endmacro %}
{% macro any_length(array, type) %}{{ array }}{{ '[:]' if not type.endswith('[]') }}{% endmacro %}
{% macro length(array) %}len({{ array }}){% endmacro %}
{% macro element(array, position) %}({{ array }})[{{ position }}]{% endmacro %}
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
{% macro explode_or_null(array) %}unnest(case when len({{ array }}) > 0 then {{ array }} else [null] end){% endmacro %}
{% macro split(text, separator) %}string_split({{ text }}, {{ separator }}){% endmacro %}
{# Elements between commas, bare or in quotes. Only JSON spells a letter as \u00e9. #}
{% macro listed(text) -%}
coalesce(
    case when contains({{ text }}, '\u') then try_cast(try_cast('[' || {{ text }} || ']' as json) as varchar[]) end,
    try_cast('[' || {{ text }} || ']' as varchar[]))
{%- endmacro %}

{# Some columns of each itemset, and arrays of what a dictionary says of its codes. #}
{% macro decoded(itemsets, columns, dictionary, arrays) -%}
select {{ columns | join(', ') }}{% for name in arrays %}, list_select({{ name }}_by_code, codes) as {{ name }}{% endfor %}

from {{ itemsets }} as itemsets
cross join (
    select {% for name, column in arrays.items() %}{{ collect(column, 'code') }} as {{ name }}_by_code{{ ', ' if not loop.last }}{% endfor %} from {{ dictionary }} as dictionary
) as dictionary
{%- endmacro %}

{# Scratch tables #}
{% macro create_scratch(name) %}create temp table {{ name }} as{% endmacro %}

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
