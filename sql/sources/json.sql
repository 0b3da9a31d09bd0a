-- The rows of JSON or JSON Lines files. Every row has a say in the types.
select *
from read_json(
    {{ paths | literal }},
    sample_size = -1, union_by_name = true, compression = 'uncompressed', hive_partitioning = false,
    map_inference_threshold = -1, field_appearance_threshold = 0
)
