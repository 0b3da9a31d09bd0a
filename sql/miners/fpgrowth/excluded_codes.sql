-- One row per code and each of at most {{ most }} codes that must not join it, numbered from 0.
-- The rarest come first, since a search meets those first.
select cast(code as {{ bigint }}) as code, cast(place as {{ bigint }}) as place, cast(other_code as {{ bigint }}) as other_code
from (
    select code, row_number() over (partition by code order by other_rank desc) - 1 as place, other_code
    from {{ excluded_pairs }}
) as numbered
where place < {{ most }}
