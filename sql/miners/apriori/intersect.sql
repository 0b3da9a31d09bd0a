-- The words of a level's itemsets: the baskets that hold both itemsets that were joined.
select *
from (
    select
        level.id as id,
        a.word as word,
{% for lane in range(lanes) %}
        {{ bit_and('a.bits_%d' % lane, 'b.bits_%d' % lane) }} as bits_{{ lane }}{{ ',' if not loop.last }}
{% endfor %}
    from {{ level }} as level
    join {{ words }} as a on a.id = level.parent
    join {{ words }} as b on b.id = level.sibling and b.word = a.word
    where level.extendable
) as words
{% set any_bits = namespace(so_far='bits_0') %}
{% for lane in range(1, lanes) %}{% set any_bits.so_far = bit_or(any_bits.so_far, 'bits_%d' % lane) %}{% endfor %}
where {{ any_bits.so_far }} <> 0
