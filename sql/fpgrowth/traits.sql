-- One row per item and trait: at place 0 its threshold, and after that the code of each of its
-- nearest kin.
select cast(code as bigint) as code, cast(0 as bigint) as place, cast({{ 'min_count' if data.segments else 0 }} as bigint) as trait
from {{ data.dictionary }}
{% if data.kin %}
union all
select *
from (
    select code, row_number() over (partition by code order by other_rank desc) as place, other_code
    from {{ data.kin }}
) as kin
where place <= {{ most }}
{% endif %}
