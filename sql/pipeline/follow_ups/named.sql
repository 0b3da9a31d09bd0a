-- The same rules, with the source's items in place of their numbers.
{% set arrays = {'items': 'item', 'labels': 'label'} if label else {'items': 'item'} %}
with numbered as (
    select antecedent as codes, {{ element('consequent', 1) }} - {{ items.rows }} as later, {{ columns | join(', ') }}
    from {{ rules }} as rules
)
select
    rules.items as antecedent,
    {{ array_of('dictionary.item') }} as consequent,
    concat({{ joined('labels' if label else 'rules.items') }}, ' => ', {{ 'dictionary.label' if label else joined(array_of('dictionary.item')) }}) as rule,
    {{ columns | join(', ') }}
from (
    {{ decoded('numbered', ['codes', 'later'] + columns, items, arrays) | indent(4) }}
) as rules
join {{ items }} as dictionary on dictionary.code = rules.later
