{# Where BigQuery differs from ../default.sql, which says what each macro is for. It has only
   scripts, so it overrides only what they use. Arrays cannot be compared, grouped or nested. #}
{% set title = 'BigQuery' %}
{% set script_template = 'engines/bigquery/script' %}
{% set quotes = '``' %}
{% set backslash_escapes_names = true %}
{% set computes_a_cte_once = false %}
{% set type_names = {
    'integer': 'int64', 'bigint': 'int64', 'double': 'float64', 'boolean': 'bool', 'text': 'string',
    'texts': 'array<string>', 'doubles': 'array<float64>', 'timestamp': 'datetime',
} %}

{% macro utc_now() %}current_datetime('UTC'){% endmacro %}
{% macro quotient(top, bottom) %}div({{ top }}, {{ bottom }}){% endmacro %}
{% macro is_nan(number) %}is_nan({{ dialect.cast(number, 'double') }}){% endmacro %}

{# Rows #}
{% macro as_it_stands() %}{% endmacro %}
{% macro numbers_up_to(n, column) %}unnest(generate_array(1, {{ n }})) as {{ column }}{% endmacro %}
{% macro described(comment) %} options (description = {{ comment | literal }}){% endmacro %}

{# Text. A collation does not survive the way through bytes. %T writes a value as a literal. #}
{% macro string_literal(text) -%}
'{{ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r') }}'
{%- endmacro %}
{% macro exact_text(text) %}cast(cast(cast({{ text }} as string) as bytes) as string){% endmacro %}
{% macro is_text(value) %}(substr(format('%T', {{ value }}), 1, 1) in ('"', "'")){% endmacro %}
{% macro replaced(text, pattern, by) %}regexp_replace({{ text }}, {{ pattern | literal }}, {{ by | literal }}){% endmacro %}

{% macro random_key(code, seed) %}farm_fingerprint(cast({{ dialect.xor(code, seed) }} as string)){% endmacro %}

{# Arrays. A subquery keeps their order only if it says so. #}
{% macro array_of(elements) %}[{{ elements }}]{% endmacro %}
{% macro no_integers() %}array<int64>[]{% endmacro %}
{% macro length(array) %}array_length({{ array }}){% endmacro %}
{% macro element(array, position) %}({{ array }})[safe_ordinal({{ position }})]{% endmacro %}
{% macro first(array, n) %}{{ dialect.filtered(array, 'elements_before < %s' % n) }}{% endmacro %}
{% macro append(array, element) %}array_concat({{ array }}, [{{ element }}]){% endmacro %}
{% macro contains(array, element) %}({{ element }} in unnest({{ array }})){% endmacro %}
{% macro overlaps(left, right) %}exists(select 1 from unnest({{ left }}) as x where x in unnest({{ right }})){% endmacro %}
{% macro mapped(array, expression) -%}
array(select {{ expression }} from unnest({{ array }}) as x with offset as elements_before order by elements_before)
{%- endmacro %}
{% macro mapped_with_position(array, expression) -%}
array(select {{ expression }} from (select x, elements_before + 1 as i from unnest({{ array }}) as x with offset as elements_before) order by i)
{%- endmacro %}
{% macro filtered(array, condition) -%}
array(select x from unnest({{ array }}) as x with offset as elements_before where {{ condition }} order by elements_before)
{%- endmacro %}
{% macro joined(array, separator=', ') %}array_to_string({{ dialect.mapped(array, 'cast(x as string)') }}, '{{ separator }}'){% endmacro %}

{# Unnesting #}
{% macro numbers_below(stop) %}unnest(generate_array(0, ({{ stop }}) - 1)){% endmacro %}
{% macro unnested(relation, columns, unnesting, name) -%}
select {{ columns | join(', ') }}, {{ name }} from {{ relation }} as nested cross join {{ unnesting }} as {{ name }}
{%- endmacro %}

{# An itemset's rows are grouped by the text of its codes. #}
{% macro decoded(itemsets, columns, dictionary, arrays) -%}
select {% for column in columns %}any_value(members.{{ column }}) as {{ column }}, {% endfor %}
{%- for name, column in arrays.items() %}{{ dialect.collect('dictionary.' ~ column, 'member') }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}

from (
{{ dialect.unnested(itemsets, columns + [dialect.joined('codes') ~ ' as itemset'], dialect.explode('codes'), 'member') }}
) as members
join {{ dictionary }} as dictionary on dictionary.code = members.member
group by members.itemset
{%- endmacro %}
