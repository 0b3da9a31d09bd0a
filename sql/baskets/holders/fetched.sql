-- The same lines, as the kernels take them.
select cast(basket as {{ integer }}) as basket, code{% for column in columns %},
    coalesce({{ cast(column, 'double') }}, 0) as {{ column }}{% endfor %}

from {{ lines }} as lines
