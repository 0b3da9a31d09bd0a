-- One row per frequent itemset: each counted itemset with each subset of its optional items.
with levels as (
{% for level in levels %}
    select codes, optional, count from {{ level }}{{ ' union all' if not loop.last }}
{% endfor %}
),
families as (
    -- A member is an item's code * 32 + its bit in a subset. Bit 0 is always set.
    select
        {{ sorted(concat(
            mapped('codes', 'x * 32'),
            mapped_with_position('optional', 'cast(x * 32 + i as integer)'))) }} as members,
        {{ length('optional') }} as choices,
        {{ max_size ~ ' - ' ~ length('codes') if max_size else length('optional') }} as room,
        count
    from levels
    where count >= {{ min_count }}
),
subsets as (
    select choices, room, cast(subset * 2 + 1 as integer) as bits
    from (
        select choices, room, {{ numbers_below('1 << choices') }} as subset
        from (select distinct choices, room from families) as shapes
    ) as numbered
    where {{ bit_count('subset') }} <= room
)
select {{ mapped(filtered('members', '(bits >> (x & 31)) & 1 = 1'), 'x >> 5') }} as codes, count
from families
join subsets using (choices, room)
