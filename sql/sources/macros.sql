{# The columns that identify a row's basket: those that were named, or else the row's position. #}
{% macro key_columns(keys) -%}
{% for key in keys.by %}{{ plain_item(key.name | identifier, key.kind) }} as by_{{ loop.index }}, {% endfor %}
{%- for key in keys.basket %}{{ key.name | identifier }} as key_{{ loop.index }}{{ ', ' if not loop.last }}{% else %}{{ row_id() }} - 1 as key_1{% endfor %}
{%- endmacro %}

{# Text as a number or a date in one spelling, or NULL. 007 is a code, not a number. #}
{% macro spelled(text, spelling) -%}
{% set times = ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'] %}
{% set named = ['%d/%b/%y', '%d/%b/%Y', '%d %b %Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'] %}
{% set dates = {'day_first': ['%d/%m/%y', '%d/%m/%Y'], 'month_first': ['%m/%d/%y', '%m/%d/%Y']} %}
{% if spelling == 'integer' %}
case when regexp_full_match({{ text }}, '[-+]?(0|[1-9]\d*)') then try_cast({{ text }} as bigint) end
{%- elif spelling in ('point', 'comma') %}
{% set mark, thousands = ('\\.', ",' \u00a0\u202f") if spelling == 'point' else (',', ".' \u00a0\u202f") %}
{% set pattern = '[-+]?(0|[1-9]\\d*|[1-9]\\d{0,2}([%s]\\d{3})+)?(%s\\d+)?([eE][-+]?\\d+)?' % (thousands, mark) %}
case when regexp_full_match({{ text }}, {{ pattern | literal }})
    then try_cast(replace(translate({{ text }}, {{ thousands | literal }}, ''), ',', '.') as double) end
{%- elif spelling == 'year_first' %}
case when regexp_matches({{ text }}, '^\d{4}[-/]') then try_cast({{ text }} as timestamp) end
{%- else %}
try_strptime(translate({{ text }}, '-.', '//'), [
    {%- for date in dates[spelling] + named %}{% for time in times %}{{ (date ~ time) | literal }}, {% endfor %}{% endfor -%}
])
{%- endif %}
{%- endmacro %}

{# A one-hot cell of text as a quantity, if it is one. #}
{% macro quantity(text) %}{{ try_number("replace(%s, ',', '.')" % text) }}{% endmacro %}

{% macro cells_as_text(columns) -%}
{% set cells %}{% for column in columns %}{{ cast(column.name | identifier, 'text') }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{{ array_of(cells) }}
{%- endmacro %}
