-- The words of the items that level 2 joins.
select level.id as id, word, {% for lane in range(lanes) %}{{ ', ' if lane }}bits_{{ lane }}{% endfor %}

from {{ words }} as words
join {{ level }} as level on level.rank = words.id
where level.extendable
