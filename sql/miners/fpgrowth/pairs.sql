-- One row per line that FP-Growth needs to find the itemsets whose rarest item is in a range of
-- ranks: the baskets that hold such an item, without the items that are rarer still.
select basket, rank
from {{ pairs }} as pairs
{% if not whole %}
where rank <= {{ items.stop }}
{% if items.start %}
{% if apart_from %}
    and (rank < {{ apart_from }} or rank > {{ items.start }})
{% endif %}
    and basket in (
        select basket from {{ pairs }} as pairs where rank between {{ items.start + 1 }} and {{ items.stop }}
    )
{% endif %}
{% endif %}
