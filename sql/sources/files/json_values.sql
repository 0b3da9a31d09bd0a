-- One row per value of JSON or JSON Lines files, as it is written.
select json
from read_json_objects({{ paths | literal }}, compression = 'uncompressed', hive_partitioning = false)
