-- One row per basket and item that is a member.
select baskets.basket as basket, dictionary.code as code
from {{ held }} as held
join (
    select * from {{ dictionary }} as dictionary where code in (select code from {{ members }})
) as dictionary on dictionary.item = held.item{{ ' and dictionary.segment = held.segment' if lines.segments }}
join {{ baskets }} as baskets
    on {% for key in lines.keys %}{{ ' and ' if not loop.first }}baskets.{{ key }} = held.{{ key }}{% endfor %}
