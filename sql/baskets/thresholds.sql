-- The same rows, each with the smallest count that is frequent among its baskets.
{% set support = settings.min_support and (settings.min_support * 1.0) | literal %}
{% if support %}
-- The product can round either way, so judge by the division that the views show.
{% set near = 'cast(ceil(%s * baskets) as bigint)' % support %}
{% endif %}
select
    *,
{% if support %}
    greatest({{ settings.min_count or 1 }}, {{ near }} + case
        when {{ ratio(near ~ ' - 1', 'nullif(baskets, 0)') }} >= {{ support }} then -1
        when {{ ratio(near, 'nullif(baskets, 0)') }} >= {{ support }} then 0
        else 1
    end) as min_count
{% else %}
    {{ cast(settings.min_count or 1, 'bigint') }} as min_count
{% endif %}
from {{ counted }} as counted
