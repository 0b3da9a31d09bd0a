-- One row per element of each basket's array. An empty basket gets a row too, since it counts in N.
{% from 'sources/macros.sql' import key_names %}
select {{ key_names(keys) }}, {{ exact_text('item') if item.kind == 'text' else 'item' }} as item
from (
    select
        {{ key_names(keys) }},
        {{ explode('case when ' ~ length('items') ~ ' > 0 then items else array[null] end') }} as item
    from {{ arrays }} as arrays
) as lines
