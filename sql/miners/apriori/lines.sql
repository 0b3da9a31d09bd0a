-- One row per basket and item, with the basket's commoner items. Each item numbers its own baskets,
-- so that they fill few words.
select rank, commoner, cast(row_number() over (partition by rank{{ any_order('basket') }}) - 1 as integer) as position
from (
    select basket, {{ element('ranks', 'before + 1') }} as rank, {{ first('ranks', 'before') }} as commoner
    from (
        select basket, ranks, {{ numbers_below(length('ranks')) }} as before
        from (select basket, {{ sorted_set('rank') }} as ranks from {{ pairs }} as pairs group by basket) as baskets
    ) as places
) as lines
