"""ClickHouse, through clickhouse_connect."""
