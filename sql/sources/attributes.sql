-- One row per cell, as the item column=value. Numbers fall into at most {{ bins }} ranges of about
-- equal numbers of rows, named by their lowest and highest value.
{% from 'sources/spelled.sql' import spelled %}
{% macro shown(number) %}regexp_replace({{ cast(number, 'text') }}, '[.]0$', ''){% endmacro %}
{% for column in columns %}
{% set cell, prefix = 'cell_' ~ loop.index, (titles[column] ~ '=') | literal %}
{% if column.name in spellings or column.kind in ('integer', 'number') %}
select {{ keys.names | join(', ') }}, {{ exact_text('ranges.item') }} as item
from {{ rows }} as source
left join (
    select
        cell,
        {{ prefix }} || {{ shown('min(number) over bin') }} || case
            when min(number) over bin = max(number) over bin then ''
            else '..' || {{ shown('max(number) over bin') }}
        end as item
    from (
        select
            cell,
            number,
            case
                when max(place) over ({{ one_partition('cells') }}) <= {{ bins }} then place
                else floor({{ ratio('(below + up_to) * ' ~ bins, '(2 * sum(cells) over (' ~ one_partition('cells') ~ '))') }})
            end as bin
        from (
            select
                *,
                dense_rank() over ({{ one_partition('cells') }}order by number asc) as place,
                sum(cells) over ({{ one_partition('cells') }}order by number asc) as up_to,
                sum(cells) over ({{ one_partition('cells') }}order by number asc) - sum(cells) over (partition by number) as below
            from (
                select
                    {{ cell }} as cell,
                    {{ spelled(cell, spellings[column.name]) if column.name in spellings else cell }} as number,
                    count(*) as cells
                from {{ rows }}
                group by {{ cell }}
            ) as counted
            where not {{ is_nan('number') }}
        ) as ordered
    ) as binned
    window bin as (partition by bin)
) as ranges on ranges.cell = source.{{ cell }}
{% else %}
select {{ keys.names | join(', ') }}, {{ exact_text('(' ~ prefix ~ ' || ' ~ cast(cell, 'text') ~ ')') }} as item
from {{ rows }}
{% endif %}
{{ 'union all' if not loop.last }}
{% endfor %}
