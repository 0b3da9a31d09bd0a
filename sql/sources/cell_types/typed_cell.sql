{# An expression that takes a column's place in the user's condition. Parsing is slow, so each
   distinct cell is parsed once. #}
{% from 'sources/cell_types/spelled.sql' import spelled %}
{% set cell = 'source.' ~ column.name | identifier %}
{% if not fit %}
(case when not {{ contains(missing | literal, 'lower(%s)' % cell) }} then {{ cell }} end)
{% else %}
{% set value = spelled('known.cell', fit.spelling) %}
(
    select parsed.value
    from (select known.cell, {{ cast(value, then_as) if then_as else value }} as value from {{ fit.cells }} as known) as parsed
    where parsed.cell = {{ cast(cell, 'text') }}
)
{% endif %}
