-- One row per item, with what the source's lines say of it.
with seen as (
    select item, {{ columns | join(', ') }}, count(*) as lines
    from {{ lines.relation }} as lines
    where item is not null
    group by item, {{ columns | join(', ') }}
)
select
    items.item
{%- if 'label' in columns %},
    coalesce(labels.label, {{ exact_text(cast('items.item', 'text')) }}) as label
{%- endif %}
{%- if 'across' in columns %},
    groups.across
{%- endif %}

from (select distinct item from seen) as items
{% if 'label' in columns %}
left join (
    select item, label, row_number() over (partition by item order by sum(lines) desc, label asc) as place
    from seen
    where label is not null
    group by item, label
) as labels on labels.item = items.item and labels.place = 1
{% endif %}
{% if 'across' in columns %}
left join (
    select item, {{ collect('across') }} as across
    from (select distinct item, across from seen where across is not null) as pairs
    group by item
) as groups on groups.item = items.item
{% endif %}
