-- One row per cell of a column, as the item column=value.
select
    {{ keys.names_with_customer | join(', ') }},
    {{ exact_text('(%s || %s)' % (prefix | literal, cast(cell, 'text'))) }} as item
from {{ rows }}
