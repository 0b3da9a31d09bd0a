-- The rows of Parquet files, with the values that their folders' names give.
select *{% for key, by_file in partitions.items() %},
    ({{ by_file }})[cast(file_index as integer) + 1] as {{ key | identifier }}{% endfor %}

from read_parquet({{ paths | literal }}, union_by_name = true, hive_partitioning = false)
