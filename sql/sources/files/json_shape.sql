-- The rows of JSON or JSON Lines files, for their columns' types. Every row has a say in those.
select *
from read_json(
    {{ paths | literal }},
    sample_size = -1, union_by_name = true, compression = 'uncompressed', hive_partitioning = false,
    map_inference_threshold = -1, field_appearance_threshold = 0
)
