select
{{ aggregates }}
from {{ relation }} as aggregated
