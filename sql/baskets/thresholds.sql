-- The same rows, each with the smallest count that is frequent among its baskets.
{% if support %}
-- The product can round either way, so judge by the division that the views show.
{% set near = cast('ceil(%s * baskets)' % support, 'bigint') %}
{% endif %}
select
    *,
{% if support %}
    greatest({{ least_count }}, case
        when baskets = 0 then 1
{% if most_count %}
        when {{ near }} > {{ most_count }} then {{ most_count }}
{% endif %}
        when {{ ratio(near ~ ' - 1', 'baskets') }} >= {{ support }} then {{ near }} - 1
        when {{ ratio(near, 'baskets') }} >= {{ support }} then {{ near }}
        else {{ near }} + 1
    end) as min_count
{% else %}
    {{ cast(least_count, 'bigint') }} as min_count
{% endif %}
from {{ counted }} as counted
