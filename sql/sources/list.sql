-- One row per row of the source, with its cell as an array of items.
{% from 'sources/macros.sql' import key_columns %}
{% set cell = item.name | identifier %}
select
    {{ key_columns(keys) }},
{% if item.kind == 'list' %}
    {{ cell }}{{ '[:]' if not item.type.endswith('[]') }} as items
{% else %}
    -- A frame that is saved as text writes its lists as ['a', 'b'].
    {{ mapped(
        "coalesce(case when " ~ cell ~ " like '[%]' then try_cast(" ~ cell ~ " as varchar[]) end, "
            ~ split('cast(' ~ cell ~ ' as varchar)', separator | literal) ~ ")"
            if item.kind == 'text' else split('cast(' ~ cell ~ ' as varchar)', separator | literal),
        trimmed('x')) }} as items
{% endif %}
from {{ rows }} as source
