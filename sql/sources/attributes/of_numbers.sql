-- One row per cell of a column of numbers, as an item that names its range, or else the number.
{% set number = cast('number', 'double') %}
{% set own_name = replaced(cast('number', 'text'), '[.]0$', '') %}
select {{ keys.names_with_customer | join(', ') }}, {{ exact_text('(%s || named.name)' % prefix | literal) }} as item
from {{ rows }} as source
left join (
    select
        cell,
{% if ranges %}
        case
{% for name, lowest, below in ranges %}
            when true
            {%- if lowest is not none %} and {{ number }} >= {{ lowest | literal }}{% endif %}
            {%- if below is not none %} and {{ number }} < {{ below | literal }}{% endif %} then {{ name | literal }}
{% endfor %}
            else {{ own_name }}
        end as name
{% else %}
        {{ own_name }} as name
{% endif %}
    from {{ numbers }}
) as named on named.cell = source.{{ cell }}
