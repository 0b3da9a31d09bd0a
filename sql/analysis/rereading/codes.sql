-- One row per item of other data that the result knows, with its code there.
{% from 'analysis/rereading/macros.sql' import matched %}
select other.*, items.code
from {{ item_rows }} as other
{% if segments %}
join {{ segments }} as segments on segments.other_segment = other.segment
{% endif %}
join {{ items }} as items
    on {{ matched('items.item', how) }} = {{ matched('other.item', how) }}{{ ' and items.segment = segments.segment' if segments }}
