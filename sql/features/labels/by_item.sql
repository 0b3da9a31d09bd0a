-- One row per item, with what the source's lines say of it. A label that several share gets the id.
{% set id = exact_text(cast('items.item', 'text')) %}
{% set name = 'coalesce(labels.label, %s)' % id %}
with seen as (
    select item, {{ columns | join(', ') }}, count(*) as lines
    from {{ lines.relation }} as lines
    where item is not null
    group by item, {{ columns | join(', ') }}
)
select
    items.item as item
{%- if 'label' in columns %},
    case
        when count(*) over (partition by {{ name }}) = 1 or labels.label is null then {{ name }}
        else concat(labels.label, ' (', {{ id }}, ')')
    end as label
{%- endif %}
{%- for column in columns if column != 'label' %},
    of_{{ column }}.{{ column }} as {{ column }}
{%- endfor %}

from (select distinct item from seen) as items
{% if 'label' in columns %}
left join (
    select item, label, row_number() over (partition by item order by sum(lines) desc, label asc) as place
    from seen
    where label is not null
    group by item, label
) as labels on labels.item = items.item and labels.place = 1
{% endif %}
{% for column in columns if column != 'label' %}
left join (
    select item, {{ collect(column) }} as {{ column }}
    from (select distinct item, {{ column }} from seen where {{ column }} is not null) as pairs
    group by item
) as of_{{ column }} on of_{{ column }}.item = items.item
{% endfor %}
