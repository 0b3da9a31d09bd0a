-- One row per item and basket that holds it. A basket's bit is its number.
select rank as id, basket as position
from {{ pairs }} as pairs
