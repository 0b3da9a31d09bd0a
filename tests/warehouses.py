"""The same few calls on each engine, so that one test runs on all."""

from helpers import as_lines, catalog

from sqlmine.engines.quoting import as_query


class Warehouse:
    quote = '"'

    def __init__(self, con):
        self.con = con

    def name(self, text):
        return self.quote + text.replace(self.quote, self.quote * 2) + self.quote

    def create_lines(self, baskets, name="lines"):
        self.create(name, as_lines(baskets))


class DuckDB(Warehouse):
    dialect = "duckdb"

    def sql(self, text):
        return self.con.execute(text).fetchall()

    def create(self, name, table):
        self.con.register("arrow_rows", table)
        self.sql(f"create or replace table {self.name(name)} as from arrow_rows")
        self.con.unregister("arrow_rows")

    def objects(self):
        return [name for _, name in catalog(self.con)]


class Postgres(Warehouse):
    dialect = "postgres"

    def sql(self, text):
        cursor = self.con.execute(text)
        return cursor.fetchall() if cursor.description else []

    def create(self, name, table):
        types = {"int64": "bigint", "double": "float8", "bool": "boolean", "date32[day]": "date"}
        types |= {"timestamp[us]": "timestamp", "timestamp[us, tz=Europe/Berlin]": "timestamptz"}
        types |= {"list<item: string>": "varchar[]", "list<item: int64>": "bigint[]"}
        columns = (f"{self.name(f.name)} {types.get(str(f.type), 'varchar')}" for f in table.schema)
        self.sql(f"drop table if exists {self.name(name)}")
        self.sql(f"create table {self.name(name)} ({', '.join(columns)})")
        with self.con.cursor().copy(f"copy {self.name(name)} from stdin") as copy:
            for row in table.to_pylist():
                copy.write_row(list(row.values()))

    def objects(self):
        found = self.sql("""
            select relname from pg_class
            where relnamespace in ('public'::regnamespace, pg_my_temp_schema())""")
        return sorted(name for (name,) in found)


class Spark(Warehouse):
    dialect, quote = "spark", "`"

    def sql(self, text):
        return list(map(tuple, self.con.sql(text).collect()))

    def create(self, name, table):
        self.con.createDataFrame(table).createOrReplaceTempView(self.name(name))

    def objects(self):
        return sorted(name for _, name, _ in self.sql("show tables"))

    def clear(self):
        for _, name, _ in self.sql("show views"):
            self.sql(f"drop view {self.name(name)}")
        for name in self.objects():
            self.sql(f"drop table {self.name(name)}")


class ClickHouse(Warehouse):
    dialect, quote = "clickhouse", "`"

    def name(self, text):
        return super().name(text.replace("\\", "\\\\"))

    def sql(self, text):
        if as_query(text):
            return list(map(tuple, self.con.query(text).result_rows))
        self.con.command(text)
        return []

    def create(self, name, table):
        types = {"int64": "Int64", "double": "Float64", "bool": "Bool", "date32[day]": "Date"}
        types |= {"timestamp[us]": "DateTime('UTC')"}
        types |= {"timestamp[us, tz=Europe/Berlin]": "DateTime64(9, 'Europe/Berlin')"}
        types = {arrow: f"Nullable({own})" for arrow, own in types.items()}
        types |= {"list<item: string>": "Array(String)", "list<item: int64>": "Array(Int64)"}
        text = "LowCardinality(Nullable(String))"
        columns = ", ".join(
            f"{self.name(f.name)} {types.get(str(f.type), text)}" for f in table.schema
        )
        self.sql(f"create or replace table {self.name(name)} ({columns}) engine = Memory")
        self.con.insert_arrow(self.name(name), table)

    def objects(self):
        found = self.sql("select name from system.tables where database in (currentDatabase(), '')")
        return sorted(name for (name,) in found)
