-- One row per instance of an ARFF file, numbered from 1, with a cell for each attribute.
{% macro value_of(token) -%}
case
    when trim({{ token }}) = '?' then ''
    when regexp_full_match(trim({{ token }}), {{ quoted | literal }})
        then nfc_normalize(regexp_replace(trim({{ token }})[2:-2], '\\(.)', '\1', 'g'))
    else nfc_normalize(trim({{ token }}))
end
{%- endmacro %}
with lines as (
    select row_number() over () as line, trim(text, ' ' || chr(9)) as text
    from read_csv(
        {{ path | literal }},
        columns = {text: 'varchar'}, delim = '', quote = '', escape = '', header = false,
        auto_detect = false, hive_partitioning = false, compression = 'uncompressed',
        max_line_size = {{ longest }}
    )
),
-- An instance may end in a weight, such as {2}, and in a comment. A sparse one is in braces.
instances as (
    select
        line,
        starts_with(text, '{') as is_sparse,
        regexp_extract_all(
            regexp_extract(text, {{ ('^\\{?((?:%s|[^\'"{}%%]|\\b\')*)' % quoted) | literal }}, 1),
            {{ ('(?:%s|[^,\\t ])(?:%s|[^,\\t])*' % (quoted, quoted)) | literal }}
        ) as tokens
    from lines
    where line > {{ start }} and text <> '' and not starts_with(text, '%')
),
parsed as (
    select
        line,
        is_sparse,
        case when is_sparse then {{ mapped('tokens', "try_cast(split_part(x, ' ', 1) as integer) + 1") }} end as positions,
        {{ mapped('tokens', value_of("if(is_sparse, x[instr(x, ' '):], x)")) }} as listed
    from instances
)
select
    row_number() over (order by line asc) as record,
    line,
    case
        when is_sparse then {{ mapped_with_position(unlisted | literal, 'coalesce(listed[list_position(positions, i)], x)') }}
        else listed
    end as cells,
    case
        when is_sparse then len({{ filtered('positions', 'x between 1 and %d' % unlisted | length) }}) = len(positions)
        else len(listed) = {{ unlisted | length }}
    end as fits
from parsed
