-- One row per item of other data that the result knows, with its code there.
{% from 'analysis/rereading/macros.sql' import matched %}
select {{ 'other.segment as segment, ' if is_segmented }}other.item as item, other.lines, items.code
from {{ item_rows }} as other
{% if segments %}
join {{ segments }} as segments on segments.other_segment = other.segment
{% endif %}
join {{ items }} as items
    on {{ matched('items.item', how) }} = {{ matched('other.item', how) }}{{ ' and items.segment = segments.segment' if segments }}
{% if is_attributes %}
-- A file spells True and a midnight otherwise than a frame does, and a title may be in another case.
union all
select {{ 'other.segment, ' if is_segmented }}other.item, other.lines, min(items.code)
from {{ item_rows }} as other
{% if segments %}
join {{ segments }} as segments on segments.other_segment = other.segment
{% endif %}
join {{ items }} as items
    on {{ lower_case(matched('items.item', 'text')) }} = {{ lower_case(matched('other.item', 'text')) }}{{ ' and items.segment = segments.segment' if segments }}
where not exists (select 1 from {{ items }} as exact where {{ matched('exact.item', how) }} = {{ matched('other.item', how) }})
group by {{ 'other.segment, ' if is_segmented }}other.item, other.lines
{% endif %}
