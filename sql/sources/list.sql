-- One row per row of the source, with its cell as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{% set cell = item.name | identifier %}
{% if item.kind == 'list' %}
select {{ key_columns(keys) }}, {{ any_length(cell, item.type) }} as items
from {{ rows }} as source
{% else %}
{# What programs write around a list: c("a"), frozenset({'a'}), array([1], dtype=int8), ('a',). #}
{% set in_a_call = '^(?:frozenset|set|list|tuple|array)\\([\\[{]([\\s\\S]*)[\\]}](?:, dtype=.*)?\\)$' %}
{% set in_parentheses = '^(?:c|list|set|frozenset)\\(([\\s\\S]*)\\)$|^\\(((?:["\'][\\s\\S]*["\']|[0-9, ]*),?)\\)$|^(?:character|integer)\\(0\\)$' %}
{% set numpy_scalar = 'np\\.[a-z_0-9]+\\(("[^"]*"|\'[^\']*\'|[^()]*)\\)' %}
with cells as (
    select {{ key_columns(keys) }}, {{ cast(cell, 'text') }} as cell from {{ rows }} as source
),
bracketed as (
    select
        {{ keys.names | join(', ') }},
        case when cell like '%)'
            then {{ replaced(replaced('cell', in_a_call, '[\\1]'), in_parentheses, '[\\1\\2]') }}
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
-- NumPy writes no commas between the elements of an array, and wraps those that are in a list.
with_commas as (
    select
        {{ keys.names | join(', ') }},
        cell,
        case
            when inside like '%np.%' then {{ replaced('inside', numpy_scalar, '\\1') }}
            when {{ matches('inside', '^[-0-9.\\s]*$') }} then {{ replaced('inside', '([0-9.])\\s+', '\\1,') }}
            when {{ matches('inside', '["\']\\s+["\']') }} then {{ replaced('inside', '([^,\\s]["\'])\\s+(["\'])', '\\1,\\2') }}
            else inside
        end as inside
    from opened
)
select
    {{ keys.names | join(', ') }},
    {{ mapped('coalesce(case when inside is not null then %s end, %s)' % (listed('inside'), split('cell', separator | literal)), trimmed('x')) }} as items
from with_commas
{% endif %}
