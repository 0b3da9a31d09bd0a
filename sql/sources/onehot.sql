-- One row per row of the source, with the titles of the columns that say yes.
{% from 'sources/macros.sql' import key_columns, quantity %}
{% set positions %}
array[
{% for column in columns %}
{% set cell = column.name | identifier %}
{% set text = 'lower(trim(cast(' ~ cell ~ ' as varchar)))' %}
{% if column.kind == 'boolean' %}
        case when {{ cell }}
{%- elif column.kind in ('integer', 'number') %}
        case when {{ cell }} > 0 and not isnan({{ cell }})
{%- else %}
        case when {{ contains(yes | literal, text) }} or ({{ quantity(text) }} > 0 and {{ text }} <> 'nan')
{%- endif %} then {{ loop.index }} end{{ ',' if not loop.last }}
{% endfor %}
    ]
{%- endset %}
{% set names %}array[{% for column in columns %}{{ titles[column] | literal }}{{ ', ' if not loop.last }}{% endfor %}]{% endset %}
select
    {{ key_columns(keys) }},
    {{ elements_at(names, filtered(positions, 'x is not null')) }} as items
from {{ rows }} as source
