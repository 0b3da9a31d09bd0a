{# Where DuckDB differs from ../default.sql, which says what each macro is for. #}
{% set title = 'DuckDB' %}
{% set script_template = 'engines/duckdb/script' %}
{% set views_name_the_schema = false %}{# so that they survive a rename of the file #}
{% set type_names = {'text': 'varchar', 'texts': 'varchar[]', 'doubles': 'double[]'} %}

{% macro ticks(time, type) %}epoch_{{ 'ns' if type == 'TIMESTAMP_NS' else 'us' }}({{ time }}){% endmacro %}
{% macro ticks_per_second(type) %}{{ 10**9 if type == 'TIMESTAMP_NS' else 10**6 }}{% endmacro %}
{% macro quotient(top, bottom) %}({{ top }} // {{ bottom }}){% endmacro %}

{# With one key, the first few rows of each group are found without sorting the others. #}
{% macro highest_first(numbers) %}({{ numbers | join(', ') }}) desc{% endmacro %}

{# Text. An enum would sort in the order of its declaration. #}
{% macro item_order(kind) -%}
{% set as_text = 'cast(item as varchar)' %}
{% if kind == 'enum' %}{{ as_text }} collate "C" asc
{%- elif kind %}item asc
{%- else %}case when {{ dialect.is_text('item') }} then {{ as_text }} end collate "C" asc, item asc
{%- endif %}
{%- endmacro %}
{% macro matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern | literal }}){% endmacro %}
{# Looking at both ends first is quicker on each row, but too slow to plan for many columns. #}
{% macro trimmed(text, is_one_of_many=false) -%}
{% set trim %}trim({{ text }}, {{ dialect.blank_characters() }}){% endset %}
{% if is_one_of_many %}
nullif({{ trim }}, '')
{%- else %}
nullif(case
    when ascii({{ text }}) not between 33 and 159 or ascii(right({{ text }}, 1)) not between 33 and 159
    then {{ trim }}
    else {{ text }} end, '')
{%- endif %}
{%- endmacro %}

{# Bits. A signed word would overflow at its last bit. #}
{% macro xor(left, right) %}xor({{ left }}, {{ right }}){% endmacro %}
{% macro word_with_bit(position) %}(1::ubigint << ({{ position }})::ubigint){% endmacro %}

{# Arrays #}
{% macro any_length(array, type) %}{{ array }}{{ '[:]' if not type.endswith('[]') }}{% endmacro %}
{% macro length(array) %}len({{ array }}){% endmacro %}
{% macro concat(left, right) %}list_concat({{ left }}, {{ right }}){% endmacro %}
{% macro sorted(array) %}list_sort({{ array }}, 'asc'){% endmacro %}
{% macro sorted_set(element) %}list_sort(list_distinct(list({{ element }})), 'asc'){% endmacro %}
{% macro mapped(array, expression) %}list_transform({{ array }}, lambda x: {{ expression }}){% endmacro %}
{% macro mapped_with_position(array, expression) %}list_transform({{ array }}, lambda x, i: {{ expression }}){% endmacro %}
{% macro filtered(array, condition) %}list_filter({{ array }}, lambda x: {{ condition }}){% endmacro %}
{% macro xor_of(array) %}list_aggregate({{ array }}, 'bit_xor'){% endmacro %}
{% macro sum_of(doubles) %}list_sum({{ doubles }}){% endmacro %}
{% macro elements_at(array, positions) %}list_select({{ array }}, {{ positions }}){% endmacro %}
{% macro numbers_below(stop) %}unnest(range({{ stop }})){% endmacro %}
{# A cast is quicker than a pattern, and knows escapes. Only JSON spells a letter as \u00e9. #}
{% macro listed(text) -%}
coalesce(
    case when contains({{ text }}, '\u') then try_cast(try_cast('[' || {{ text }} || ']' as json) as varchar[]) end,
    try_cast('[' || {{ text }} || ']' as varchar[]))
{%- endmacro %}

{# The whole dictionary is one array, which every row indexes. That is quicker than a join. #}
{% macro decoded(itemsets, columns, dictionary, arrays) -%}
select {{ columns | join(', ') }}{% for name in arrays %}, list_select({{ name }}_by_code, codes) as {{ name }}{% endfor %}

from {{ itemsets }} as itemsets
cross join (
    select {% for name, column in arrays.items() %}{{ dialect.collect(column, 'code') }} as {{ name }}_by_code{{ ', ' if not loop.last }}{% endfor %} from {{ dictionary }} as dictionary
) as dictionary
{%- endmacro %}
