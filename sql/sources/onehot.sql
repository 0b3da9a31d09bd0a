-- One row per row of the source, with the titles of the columns that say yes.
{% from 'sources/macros.sql' import key_columns, quantity %}
{% set typed_positions %}
array[
{% for column in typed %}
{% set cell = column.name | identifier %}
        case when {{ cell }}{{ ' > 0 and not isnan(' ~ cell ~ ')' if column.kind != 'boolean' }} then {{ loop.index }} end{{ ',' if not loop.last }}
{% endfor %}
    ]
{%- endset %}
{# One test for all columns of text: a copy for each of a thousand columns takes minutes to plan. #}
{% set cells %}array[{% for column in text %}cast({{ column.name | identifier }} as varchar){{ ', ' if not loop.last }}{% endfor %}]{% endset %}
{% set text_position %}
case
        when x in ('0', 'False', 'FALSE') then null
        when {{ contains(yes | literal, 'lower(trim(x))') }} or ({{ quantity('x') }} > 0 and lower(x) <> 'nan')
        then i + {{ typed | length }}
    end
{%- endset %}
{% set positions = concat(typed_positions, mapped_with_position(cells, text_position)) if text else typed_positions %}
{% set names %}array[{% for column in typed + text %}{{ titles[column] | literal }}{{ ', ' if not loop.last }}{% endfor %}]{% endset %}
select
    {{ key_columns(keys) }},
    {{ elements_at(names, filtered(positions, 'x is not null')) }} as items
from {{ rows }} as source
