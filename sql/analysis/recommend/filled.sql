-- One row per basket and item of its list: those so far, and then the commonest that it lacks.
with taken as (
    select distinct basket, code, 0 as is_listed from {{ lines }} as lines
{% if best %}
    union all
    select basket, code, 1 from {{ best }}
{% endif %}
),
short as (
    select keys.basket as basket, {{ 'segments.segment' if segments else '1' }} as segment, coalesce(listed, 0) as listed, coalesce(held, 0) as held
    from {{ keys }} as keys
{% if segments %}
    join {{ segments }} as segments on segments.other_segment = keys.segment
{% endif %}
    left join (
        select basket, sum(is_listed) as listed, sum(1 - is_listed) as held from taken group by basket
    ) as counted on counted.basket = keys.basket
    where coalesce(listed, 0) < {{ n }}
),
-- So many of the commonest are enough, even if the basket holds only common items.
tried as (
    select basket, segment, listed, {{ numbers_below(cast('%d + held' % n, 'bigint')) }} as popularity from short
),
added as (
    select basket, listed + row_number() over (partition by basket order by tried.popularity asc) as rank, code
    from tried
    join {{ popular }} as popular on popular.segment = tried.segment and popular.popularity = tried.popularity
    where not exists (select 1 from taken where taken.basket = tried.basket and taken.code = popular.code)
)
select basket, cast(rank as {{ integer }}) as rank, code, cast(null as {{ integer }}) as place from added where rank <= {{ n }}
{% if best %}
union all
select basket, rank, code, place from {{ best }}
{% endif %}
