-- The first {{ n }} highlights of the whole result, or of one segment, each with its position.
{% set position = 'rank' if segment else 'place' %}
select *, {{ position }} as highlight
from {{ picks }}
where {{ position }} <= {{ n }}{{ ' and segment = %d' % segment if segment }}
