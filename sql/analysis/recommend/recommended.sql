-- One row per basket and item to offer it, with the rule behind that, if any.
select
{% for column, name in names.items() %}
    keys.{{ column }} as {{ name | identifier }},
{% endfor %}
    best.rank as rank,
    items.item as item,
{% if features.label %}
    items.label,
{% endif %}
    confidence,
    lift,
    antecedent,
    rule
from {{ best }} as best
join {{ keys }} as keys on keys.basket = best.basket
join {{ items }} as items on items.code = best.code
left join {{ offers }} as offers on offers.place = best.place
