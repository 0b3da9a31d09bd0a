-- One row per line of a source whose keys and items are integers already, both counted from 0.
-- A missing item gets the number after the last.
{% from 'macros/numbers.sql' import from_zero %}
select basket, coalesce({{ from_zero('item', extent.items) }}, {{ extent.items | length }}) as item_number
from {{ baskets }} as baskets
