-- One row per row of the source, with the titles of the columns that say yes.
{% from 'sources/macros.sql' import cells_as_text, key_columns, quantity %}
{% set typed_positions %}

{% for column in typed %}
{% set cell = column.name | identifier %}
        case when {{ cell }}{{ ' > 0 and not ' ~ is_nan(cell) if column.kind != 'boolean' }} then {{ loop.index }} end{{ ',' if not loop.last }}
{% endfor %}
{% endset %}
{# One test for all columns of text: a copy for each of a thousand columns takes minutes to plan. #}
{% set text_position %}
case
        when x in ('0', 'False', 'FALSE') then null
        when {{ contains(yes | literal, 'lower(trim(x))') }} or ({{ quantity('x') }} > 0 and lower(x) <> 'nan')
        then cast(i as {{ integer }}) + {{ typed | length }}
    end
{%- endset %}
{% set of_typed = array_of(typed_positions) if typed else no_integers() %}
{% set positions = concat(of_typed, mapped_with_position(cells_as_text(text), text_position)) if text else of_typed %}
select
    {{ key_columns(keys) }},
    {{ elements_at(titles | literal, filtered(positions, 'x is not null')) }} as items
from {{ rows }} as source
