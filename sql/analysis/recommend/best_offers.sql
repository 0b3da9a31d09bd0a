-- One row per basket and each of its {{ n }} best offers of items that it lacks.
with offered as (
    select basket, code, min(place) as place
    from {{ matches }} as matches
    join {{ offers }} as offers on offers.antecedent_id = matches.id
    group by basket, code
)
select basket, cast(rank as {{ integer }}) as rank, code, place
from (
    select basket, code, place, row_number() over (partition by basket order by place asc) as rank
    from offered
    where not exists (
        select 1 from {{ lines }} as held where held.basket = offered.basket and held.code = offered.code
    )
) as ranked
where rank <= {{ n }}
