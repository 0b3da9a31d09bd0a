-- One row per frequent itemset: each counted itemset with each subset of its optional items.
with levels as (
{% for level in levels %}
    select items, optional, count from {{ level }}{{ ' union all' if not loop.last }}
{% endfor %}
),
families as (
    -- A member is an item's code * 32 + its bit in a subset. Bit 0 is always set.
    select
        {{ sorted(concat(
            mapped(elements_at('codes', 'items'), 'x * 32'),
            mapped_with_position(elements_at('codes', 'optional'), 'cast(x * 32 + i as integer)'))) }} as members,
        {{ length('optional') }} as choices,
        {{ goal.max_size ~ ' - ' ~ length('items') if goal.max_size else length('optional') }} as room,
        count
    from levels
    cross join (select {{ collect('code', order='rank') }} as codes from {{ dictionary }}) as ranks
    where count >= {{ goal.min_count }}
),
subsets as (
    select choices, room, cast(subset * 2 + 1 as integer) as bits
    from (
        select choices, room, {{ explode(series(0, '1 << choices')) }} as subset
        from (select distinct choices, room from families) as shapes
    ) as every
    where {{ bit_count('subset') }} <= room
)
select {{ mapped(filtered('members', '(bits >> (x & 31)) & 1 = 1'), 'x >> 5') }} as codes, count
from families
join subsets using (choices, room)
