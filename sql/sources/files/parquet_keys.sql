-- One row per name of a column or field of Parquet files.
select distinct name as key from parquet_schema({{ paths | literal }})
