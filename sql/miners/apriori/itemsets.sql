-- One row per frequent itemset.
--
-- A row of a level stands for its codes with any subset of its optional codes. With codes [7] and
-- optional [3, 9], those are [7], [3, 7], [7, 9] and [3, 7, 9], all with the row's count.
--
-- To sort the members once for all subsets, each is written as code * 32 + its position among the
-- optional ones, or + 0 if it is required. A subset is then a number whose bit at each position
-- says whether that member is in. Its bit 0 is always set. Above, the members are 97, 224 and 290,
-- and the subset 011 in binary keeps [3, 7]. `room` is how many optional members still fit.
{% set required = mapped('codes', 'x * 32') %}
{% set optional = mapped_with_position('optional', cast('x * 32 + i', 'integer')) %}
{% set code, position = cast(shift_right('x', 5), 'integer'), bit_and('x', 31) %}
{% set is_in_subset = bit_and(shift_right('subset', position), 1) ~ ' = 1' %}
with counted as (
    select
        {{ sorted(concat(required, optional)) }} as members,
        cast({{ length('optional') }} as {{ integer }}) as optional_members,
{% if max_size %}
        {{ max_size }} - {{ length('codes') }} as room,
{% else %}
        {{ length('optional') }} as room,
{% endif %}
        count
    from {{ levels }} as levels
    where count >= {{ min_count }}
),
kinds_of_rows as (
    select distinct optional_members, room from counted
),
choices as (
    {{ unnested('kinds_of_rows', ['optional_members', 'room'], numbers_below(shift_left(1, 'optional_members')), 'choice') }}
),
subsets as (
    select optional_members, room, cast(choice * 2 + 1 as {{ integer }}) as subset
    from choices
    where {{ bit_count('choice') }} <= room
)
select {{ mapped(filtered('members', is_in_subset), code) }} as codes, count
from counted
join subsets using (optional_members, room)
