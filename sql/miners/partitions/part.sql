-- The lines of one basket in every {{ parts }}, with those baskets numbered from 0 again.
select cast({{ quotient('basket', parts) }} as {{ integer }}) as basket, rank
from {{ pairs }} as pairs
where basket % {{ parts }} = {{ part }}
