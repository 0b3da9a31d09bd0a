-- One row per basket and item. Each item numbers its own baskets, so that they fill few words.
select
    {{ 'commoner' if has_lists else 'basket' }},
    rank,
    cast(row_number() over (partition by rank{{ any_order('basket') }}) - 1 as {{ integer }}) as position
{% if has_lists %}
from (
    -- Each lists the commoner items of its basket.
    select basket, {{ element('ranks', 'before + 1') }} as rank, {{ first('may_join' if apart_from else 'ranks', 'before') }} as commoner
    from (
        select basket, ranks, {{ filtered('ranks', 'x < %d' % apart_from) ~ ' as may_join, ' if apart_from }}{{ numbers_below(length('ranks')) }} as before
        from (select basket, {{ sorted_set('rank') }} as ranks from {{ pairs }} as pairs group by basket) as baskets
    ) as places
) as lines
{% else %}
from (select distinct basket, rank from {{ pairs }} as pairs) as lines
{% endif %}
