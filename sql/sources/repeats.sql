-- One row: whether any value of a column occurs twice.
{% set cell = column.name | identifier %}
select count(distinct {{ cell }}) < count({{ cell }}) as repeats from {{ rows }} as source
