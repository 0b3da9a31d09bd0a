{# Every expression that engines spell differently. Templates call these by name.

   A file in dialects/ overrides those that do not suit its engine. Macros call each other through
   `dialect`, so that they get the overrides too. tests/test_macros.py runs each on each engine. #}

{# Facts that Python needs. #}
{% set title = 'The database' %}
{% set quotes = '""' %}
{% set backslash_escapes_names = false %}{# or else a quote in a name is doubled #}
{% set longest_name_bytes = none %}
{% set names_are_plain = false %}{# only letters, digits and underscores #}
{% set script_template = none %}
{% set computes_a_cte_once = true %}
{% set repeats_no_join = true %}{# of a CTE that one statement reads twice #}
{% set script_steps_are_private = true %}{# or else other sessions see their tables #}
{% set views_name_the_schema = true %}
{% set stores_parts_in_one_view = false %}{# see docs/storage.md #}

{# Types. `text`, `texts`, `double` and `doubles` stand for the engine's own names. Templates
   also have its names for `integer` and `bigint`, as variables. #}
{% set type_names = {} %}
{% macro cast(value, type) %}cast({{ value }} as {{ dialect.type_names.get(type, type) }}){% endmacro %}
{% macro try_cast(value, type) %}try_cast({{ value }} as {{ type }}){% endmacro %}
{% macro try_number(text) %}try_cast({{ text }} as double){% endmacro %}
{% macro utc_now() %}timezone('UTC', now()){% endmacro %}
{# A date or a timestamp of this type as a whole number of ticks since 1970; NULL if it is infinite. #}
{% macro ticks(time, type) %}case when isfinite({{ time }}) then cast(extract(epoch from {{ time }}) * 1000000 as bigint) end{% endmacro %}
{% macro ticks_per_second(type) %}1000000{% endmacro %}

{# Numbers #}
{% macro ratio(top, bottom) %}{{ dialect.cast(top, 'double') }} / {{ bottom }}{% endmacro %}
{% macro product(left, right) %}({{ dialect.cast(left, 'double') }} * {{ right }}){% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} / {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}isnan({{ number }}){% endmacro %}

{# Rows. Ids are distinct, from 1, and mostly consecutive. #}
{% macro row_id() %}{{ dialect.cast('row_number() over ()', 'integer') }}{% endmacro %}
{# A limit that only saves work, so that an engine may leave it out. #}
{% macro stop_after(rows) %}limit {{ rows }}{% endmacro %}
{# What a window needs where it has no partition, or no order. Each gets any column of numbers. #}
{% macro one_partition(number) %}{% endmacro %}
{% macro any_order(column) %}{% endmacro %}
{# An order by several numbers, none of which is NULL. #}
{% macro highest_first(numbers) %}{{ numbers | join(' desc, ') }} desc{% endmacro %}
{# Equal, or both NULL, in a way that a hash join can use. #}
{% macro same(left, right) %}{{ left }} is not distinct from {{ right }}{% endmacro %}
{% macro fail(message) %}error({{ message }}){% endmacro %}
{# At the end of a subquery: it is to be joined as it stands, not mixed with the other joins. #}
{% macro as_it_stands() %} offset 0{% endmacro %}
{# A relation with a row for each number from 1 to n. #}
{% macro numbers_up_to(n, column) -%}
(values {% for number in range(1, n + 1) %}({{ number }}){{ ', ' if not loop.last }}{% endfor %}) as numbers ({{ column }})
{%- endmacro %}
{# After the name of a new table or view, where its comment can be given there. #}
{% macro described(comment) %}{% endmacro %}
{# A whole SELECT, for an engine that must be told to read it as other engines do. #}
{% macro as_standard_sql(select) %}{{ select }}{% endmacro %}
{% macro create_scratch(name) %}create temp table {{ name }} as{% endmacro %}

{# Text. Items compare and sort by code point, whatever their column's collation. An item's `kind`
   is empty in a script, which is written without a look at the table. #}
{% macro string_literal(text) %}'{{ text | replace("'", "''") }}'{% endmacro %}
{% macro exact_text(text) %}{{ text }} collate "C"{% endmacro %}
{% macro plain_item(item, kind) %}{{ dialect.exact_text(item) if kind == 'text' else item }}{% endmacro %}
{% macro item_order(kind) %}item{% endmacro %}
{% macro is_text(value) %}{{ dialect.matches('lower(typeof(%s))' % value, '^(varchar|char|string|enum)') }}{% endmacro %}
{% macro lower_case(text) %}lower({{ text }}){% endmacro %}
{% macro characters(text) %}length({{ text }}){% endmacro %}
{% macro text_from(text, start, characters) %}substr({{ text }}, {{ start }}, {{ characters }}){% endmacro %}
{% macro ellipsis() %}'…'{% endmacro %}
{% macro matches(text, pattern) %}regexp_like({{ text }}, {{ pattern | literal }}){% endmacro %}
{# Every match is replaced. `by` names a group as \1. #}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{# Text without the blanks around it; NULL if nothing is left. #}
{% set blanks = ' \t\n\u00a0\u3000\ufeff' %}
{% macro blank_characters() %}{{ dialect.blanks | literal }}{% endmacro %}
{% macro trimmed(text, is_one_of_many=false) %}nullif(btrim({{ text }}, {{ dialect.blank_characters() }}), ''){% endmacro %}

{# Bits, of 64-bit integers. The last two are aggregates. #}
{% macro bit_and(left, right) %}({{ left }} & {{ right }}){% endmacro %}
{% macro bit_or(left, right) %}({{ left }} | {{ right }}){% endmacro %}
{% macro xor(left, right) %}({{ left }} ^ {{ right }}){% endmacro %}
{% macro shift_left(number, places) %}({{ number }} << {{ places }}){% endmacro %}
{% macro shift_right(number, places) %}({{ number }} >> {{ places }}){% endmacro %}
{% macro word_with_bit(position) %}{{ dialect.shift_left(dialect.cast(1, 'bigint'), dialect.cast(position, 'integer')) }}{% endmacro %}
{% macro bit_count(word) %}{{ dialect.cast('bit_count(%s)' % word, 'integer') }}{% endmacro %}
{# 64 bits that look random, and are the same for the same code and seed. #}
{% macro random_key(code, seed) %}hash({{ dialect.xor('cast(%s as bigint)' % code, seed) }}){% endmacro %}
{% macro or_of_all(word) %}bit_or({{ word }}){% endmacro %}
{% macro xor_of_all(word) %}bit_xor({{ word }}){% endmacro %}

{# Arrays, whose positions count from 1. In an expression, the element is `x` and its position `i`. #}
{% macro array_of(elements) %}array[{{ elements }}]{% endmacro %}
{% macro no_integers() %}cast(array[] as integer[]){% endmacro %}
{% macro any_length(array, type) %}{{ array }}{% endmacro %}
{% macro length(array) %}cardinality({{ array }}){% endmacro %}
{% macro element(array, position) %}({{ array }})[{{ position }}]{% endmacro %}
{% macro first(array, n) %}({{ array }})[1:{{ n }}]{% endmacro %}
{% macro append(array, element) %}array_append({{ array }}, {{ element }}){% endmacro %}
{% macro concat(left, right) %}({{ left }} || {{ right }}){% endmacro %}
{% macro contains(array, element) %}array_contains({{ array }}, {{ element }}){% endmacro %}
{% macro overlaps(left, right) %}({{ left }} && {{ right }}){% endmacro %}
{% macro sorted(array) %}array(select x from unnest({{ array }}) as x order by x){% endmacro %}
{% macro mapped(array, expression) %}array(select {{ expression }} from unnest({{ array }}) as x){% endmacro %}
{% macro mapped_with_position(array, expression) -%}
array(select {{ expression }} from unnest({{ array }}) with ordinality as elements (x, i))
{%- endmacro %}
{% macro filtered(array, condition) %}array(select x from unnest({{ array }}) as x where {{ condition }}){% endmacro %}
{% macro xor_of(array) %}(select {{ dialect.xor_of_all('x') }} from unnest({{ array }}) as x){% endmacro %}
{% macro sum_of(doubles) %}(select sum(x) from unnest({{ doubles }}) as x){% endmacro %}
{% macro elements_at(array, positions) %}{{ dialect.mapped(positions, dialect.element(array, 'x')) }}{% endmacro %}
{% macro joined(array, separator=', ') %}array_to_string({{ array }}, '{{ separator }}'){% endmacro %}
{% macro split(text, separator) %}string_to_array({{ text }}, {{ separator }}){% endmacro %}
{# The elements of a list as it is written between its brackets: bare, or in either kind of quotes. #}
{% set listed_element = '"[^"]*"|\'[^\']*\'|[^,"\' ][^,]*' %}
{% macro listed(text) -%}
{{ dialect.mapped(dialect.all_matches(text, dialect.listed_element), dialect.replaced('x', '^["\'](.*)["\']$', '\\1')) }}
{%- endmacro %}
{% macro all_matches(text, pattern) %}regexp_extract_all({{ text }}, {{ pattern | literal }}, 0){% endmacro %}
{# An aggregate: the array of a group's elements. #}
{% macro collect(element, order=none) %}array_agg({{ element }}{{ ' order by %s asc' % order if order }}){% endmacro %}
{# The same, with each element once and in order. #}
{% macro sorted_set(element) %}array_agg(distinct {{ element }} order by {{ element }}){% endmacro %}

{# Unnesting. Each stands in a SELECT's list, and gives a row for each element. #}
{% macro explode(array) %}unnest({{ array }}){% endmacro %}
{# The same, but an empty array gives one NULL. #}
{% macro explode_or_null(array) -%}
unnest(case when {{ dialect.length(array) }} > 0 then {{ array }} else {{ dialect.one_null }} end)
{%- endmacro %}
{% set one_null = 'array[null]' %}
{% macro numbers_below(stop) %}generate_series(0, ({{ stop }}) - 1){% endmacro %}
{# A SELECT of these columns and one of those three. BigQuery unnests only in this way. #}
{% macro unnested(relation, columns, unnesting, name) -%}
select {{ columns | join(', ') }}, {{ unnesting }} as {{ name }} from {{ relation }} as nested
{%- endmacro %}

{# A SELECT of these columns of each itemset, among them `codes`, and of arrays in the codes' order.
   `arrays` gives each array's name, and the dictionary's column that fills it. #}
{% macro decoded(itemsets, columns, dictionary, arrays) -%}
{% set kept %}{% for column in columns %}members.{{ column }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
select {{ kept }}{% for name, column in arrays.items() %}, {{ dialect.collect('dictionary.' ~ column, 'before') }} as {{ name }}{% endfor %}

from ({{ dialect.unnested(itemsets, columns, dialect.numbers_below(dialect.length('codes')), 'before') }}) as members
join {{ dictionary }} as dictionary on dictionary.code = {{ dialect.element('members.codes', 'before + 1') }}
group by {{ kept }}
{%- endmacro %}
