-- One row per method: how often its lists held the hidden item.
with hidden as (
    select basket, codes.code
    from {{ items }} as items
    left join {{ codes }} as codes on codes.item = items.item{{ ' and codes.segment = items.segment' if lines.segments }}
    where is_hidden
)
{% for method, best in lists.items() %}
select
    {{ method | literal }} as method,
    count(distinct hidden.basket) as baskets,
    {{ ratio('count(case when best.code = hidden.code then 1 end)', 'count(distinct hidden.basket)') }} as hit_rate,
    {{ ratio('count(distinct best.basket)', 'count(distinct hidden.basket)') }} as served,
    count(distinct offered.item) as items_offered
from hidden
left join {{ best }} as best on best.basket = hidden.basket
left join {{ known }} as offered on offered.code = best.code
{{ 'union all' if not loop.last }}
{% endfor %}
