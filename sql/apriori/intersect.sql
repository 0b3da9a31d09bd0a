-- The words of a level's itemsets: the baskets that hold both itemsets that were joined.
select *
from (
    select
        level.id,
        a.word,
{% for lane in range(lanes) %}
        a.bits_{{ lane }} & b.bits_{{ lane }} as bits_{{ lane }}{{ ',' if not loop.last }}
{% endfor %}
    from {{ level }} as level
    join {{ words }} as a on a.id = level.parent
    join {{ words }} as b on b.id = level.sibling and b.word = a.word
    where level.extendable
) as words
where {% for lane in range(lanes) %}{{ ' | ' if lane }}bits_{{ lane }}{% endfor %} <> 0
