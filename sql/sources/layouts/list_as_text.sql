-- One row per row of the source, with the text of its cell as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{# Python's frozenset({'a'}) and NumPy's array(['a'], dtype=object). #}
{% set call_around_brackets = '^(?:frozenset|set|list|tuple|array)\\([\\[{]([\\s\\S]*)[\\]}](?:, dtype=.*)?\\)$' %}
{# R's c("a") and character(0), and Python's ('a',) and set(). #}
{% set in_parentheses = [
    '^(?:c|list|set|frozenset)\\(([\\s\\S]*)\\)$',
    '^\\(((?:["\'][\\s\\S]*["\']|[0-9, ]*),?)\\)$',
    '^(?:character|integer)\\(0\\)$',
] | join('|') %}
{% set numpy_scalar = 'np\\.[a-z_0-9]+\\(("[^"]*"|\'[^\']*\'|[^()]*)\\)' %}
{% set key_names = keys.names_with_customer | join(', ') %}
with cells as (
    select {{ key_columns(keys) }}, {{ cast(item.name | identifier, 'text') }} as cell from {{ rows }} as source
),
-- Every way to write a list becomes [...] or {...}.
bracketed as (
    select
        {{ key_names }},
        case
            when cell like '%)' then {{ replaced(replaced('cell', call_around_brackets, '[\\1]'), in_parentheses, '[\\1\\2]') }}
            else cell
        end as cell
    from cells
),
opened as (
    select
        *,
        case when cell like '[%]' or cell like '{{ '{%}' }}' then substr(cell, 2, length(cell) - 2) end as inside
    from bracketed
),
-- NumPy writes np.int64(1) in a list, and no commas in an array: [1 2] and ['a' 'b'].
with_commas as (
    select
        {{ key_names }},
        cell,
        case
            when inside like '%np.%' then {{ replaced('inside', numpy_scalar, '\\1') }}
            when {{ matches('inside', '^[-0-9.\\s]*$') }} then {{ replaced('inside', '([0-9.])\\s+', '\\1,') }}
            when {{ matches('inside', '["\']\\s+["\']') }} then {{ replaced('inside', '([^,\\s]["\'])\\s+(["\'])', '\\1,\\2') }}
            else inside
        end as inside
    from opened
)
{% set parts = split('cell', separator | literal) %}
{% set elements = 'case when inside is null then %s else coalesce(%s, %s) end' % (parts, listed('inside'), parts) %}
select {{ key_names }}, {{ mapped(elements, trimmed('x')) }} as items
from with_commas
