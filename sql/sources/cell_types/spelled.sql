{# Text as a number, a date or a time in one spelling, or else NULL. Only DuckDB runs these. #}

{# 1,234.5 with a point as the decimal mark, and 1.234,5 with a comma. 007 is a code. #}
{% macro decimal(text, mark) -%}
{% set thousands = (',' if mark == '.' else '.') ~ "' \u00a0\u202f" %}
{% set whole = '(0|[1-9]\\d*|[1-9]\\d{0,2}([%s]\\d{2,3})*[%s]\\d{3})' % (thousands, thousands) %}
{% set pattern = '[-+]?%s?([%s]\\d+)?([eE][-+]?\\d+)?' % (whole, mark) %}
case when regexp_full_match({{ text }}, {{ pattern | literal }})
    then try_cast(replace(translate({{ text }}, {{ thousands | literal }}, ''), ',', '.') as double) end
{%- endmacro %}

{# An amount without its currency or unit. Accounts write a negative one as (5) or 5-. #}
{% macro bare_amount(text, before, after) -%}
{% set signed %}regexp_replace(replace({{ text }}, '−', '-'), '^\((.*)\)$|^(.*\d.*)-$', '-\1\2'){% endset %}
regexp_replace({{ signed }}, {{ ('^([-+]?)(?:%s)|(?:%s)$' % (before, after)) | literal }}, '\1')
{%- endmacro %}

{# A date in one of these formats, with or without a time of day. #}
{% macro dated(text, formats) -%}
try_strptime({{ text }}, [
{%- for date in formats %}{% for time in ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'] %}
{{- (date ~ time) | literal }}, {% endfor %}{% endfor -%}
])
{%- endmacro %}

{% macro spelled(cell, spelling) -%}
{% set text = 'trim(cast(%s as varchar))' % cell %}
{% set mark = '.' if spelling.startswith('point') else ',' %}
{% set with_month_names = ['%d/%b/%y', '%d/%b/%Y', '%d %b %Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'] %}
{% set slashed = "translate(%s, '-.', '//')" % text %}
{% if spelling in ('integer', 'long_integer') %}
case when regexp_full_match({{ text }}, '[-+]?(0|[1-9]\d*)')
    then try_cast({{ text }} as {{ 'bigint' if spelling == 'integer' else 'hugeint' }}) end
{%- elif spelling == 'padded' %}
case when regexp_full_match({{ text }}, '[-+]?\d+') then try_cast({{ text }} as hugeint) end
{%- elif spelling in ('point', 'comma') %}
{{ decimal(text, mark) }}
{%- elif spelling in ('point_money', 'comma_money') %}
{{ decimal(bare_amount(text, '[A-Z]{0,2}\\p{Sc}\\pZ?', '\\pZ?\\p{Sc}'), mark) }}
{%- elif spelling in ('point_unit', 'comma_unit') %}
{{ decimal(bare_amount(text, '\\pL{1,3}\\.?\\pZ', '\\pZ\\pL{1,3}\\.?|\\pZ?[%\\p{Han}]'), mark) }}
{%- elif spelling == 'iso' %}
case when regexp_matches({{ text }}, '^\d{4}[-/]') then try_cast({{ text }} as timestamp) end
{%- elif spelling == 'year_first' %}
{# Any marks between the parts, as in 2026.3.1 and 2026年3月1日. #}
{% set parts = "'^(\\d{4})\\D{1,2}(\\d{1,2})\\D{1,2}(\\d{1,2})[^\\d T]?'" %}
case when regexp_matches({{ text }}, {{ parts }})
    then try_cast(regexp_replace({{ text }}, {{ parts }}, '\1-\2-\3') as timestamp) end
{%- elif spelling == 'compact' %}
case when regexp_full_match({{ text }}, '(19|20)\d{6}(\d{6})?')
    then try_strptime({{ text }}, ['%Y%m%d', '%Y%m%d%H%M%S']) end
{%- elif spelling == 'day_first' %}
{{ dated(slashed, ['%d/%m/%y', '%d/%m/%Y'] + with_month_names) }}
{%- elif spelling == 'month_first' %}
{{ dated(slashed, ['%m/%d/%y', '%m/%d/%Y'] + with_month_names) }}
{%- elif spelling == 'clock' %}
cast(try_strptime({{ text }}, ['%H:%M', '%H:%M:%S', '%I:%M %p', '%I:%M:%S %p']) as time)
{%- endif %}
{%- endmacro %}
