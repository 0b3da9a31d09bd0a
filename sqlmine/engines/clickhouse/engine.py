"""ClickHouse as an engine. Scratch tables are temporary tables of the client's session."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import pyarrow as pa

from sqlmine.engines.base import (
    Column,
    Consumer,
    Engine,
    Objects,
    Publication,
    Resources,
    Row,
    Schema,
    cannot_work_here,
    no_schema,
)
from sqlmine.engines.clickhouse import types
from sqlmine.engines.clickhouse.publishing import publish
from sqlmine.engines.clickhouse.session import Session, Settings
from sqlmine.engines.duckdb import resources_of_this_machine
from sqlmine.engines.quoting import as_query, spellings
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.arrays import with_plain_fields

_ONLY_READS, _WRITES_ONLY_TEMPORARY_TABLES = "1", "2"  # as the setting `readonly`


class ClickHouse(Engine):
    slowness = 4

    def __init__(self, client: Any, owned: bool) -> None:
        super().__init__("clickhouse", client)
        self._owned, self._session = owned, Session(client, self.shared)
        self._readonly = str(
            client.get_client_setting("readonly") or client.server_settings["readonly"].value
        )

    def _standard(self, select: str) -> str:
        """A user who only reads may change no setting, and sqlmine then only fetches their rows."""
        if self._readonly == _ONLY_READS:
            return f"select * from (\n{select}\n)"
        return str(self.macros.as_standard_sql(select))

    def _command(self, sql: str) -> Any:
        return self._session.run(sql, lambda settings: self.con.command(sql, settings=settings))

    def _fetch[T](self, sql: str, consume: Consumer[T]) -> T:
        def send(settings: Settings) -> T:
            with closing(self.con.raw_stream(sql, settings=settings, fmt="ArrowStream")) as answer:
                return consume(pa.ipc.open_stream(answer))

        return self._session.run(sql, send)

    def rows(self, sql: str) -> list[Row]:
        if as_query(sql):
            return list(self.arrow(sql).to_pylist())
        self._command(sql)
        return []

    def arrow(self, select: str) -> pa.Table:
        return with_plain_fields(self.stream(select, _read_all))

    def stream[T](self, select: str, consume: Consumer[T]) -> T:
        columns = {self.identifier(column.name): column.type for column in self.columns(select)}
        values = {name: types.for_arrow(name, type_) for name, type_ in columns.items()}
        if changed := [f"{value} as {name}" for name, value in values.items() if value != name]:
            select = f"select * replace ({', '.join(changed)}) from (\n{select}\n)"
        return self._fetch(self._standard(select), consume)

    def stream_pairs[T](self, select: str, consume: Consumer[T]) -> T:
        return self._fetch(self._standard(select), consume)

    def columns(self, select: str) -> list[Column]:
        sql = f"describe ({self._standard(select)})"
        described = self._fetch(sql, _read_all).to_pylist()
        return [Column(row["name"], row["type"], types.kind(row["type"])) for row in described]

    def integer_type(self, column: Column) -> str | None:
        return types.arrow_integer(column.type)

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        for parts in spellings(name)[:2]:
            table = self.identifier(*parts)
            try:
                self._fetch(f"describe table {table}", _read_all)
                return table, bool(int(self._command(f"exists view {table}")))
            except DatabaseError as error:
                if not getattr(error.__cause__, "code", None):  # the server has not answered
                    raise
        return None

    def known_as(self, name: str) -> str:
        return name

    def store(self, name: str, select: str) -> int:
        self._command(f"{self.macros.create_scratch(name)}\n{self._standard(select)}")
        return self._rows_of(name)

    def append(self, name: str, select: str) -> int:
        before = self._rows_of(name)
        self._command(f"insert into {name}\n{self._standard(select)}")
        return self._rows_of(name) - before

    def _rows_of(self, name: str) -> int:
        return int(self._command(f"select count() from {name}"))

    def expose(self, name: str, data: pa.Table) -> None:
        columns = ", ".join(
            f"{self.identifier(name)} {types.named(data[name])}" for name in data.column_names
        )
        self._command(f"create temporary table {name} ({columns})")
        if len(data):
            self._session.run(
                f"insert into {name} format Arrow",
                lambda settings: self.con.insert_arrow(name, data, settings=settings),
            )

    def view(self, name: str, select: str) -> None:
        self.shared.views.add(name)
        self._command(f"create temporary view if not exists {name} as\n{self._standard(select)}")

    def drop(self, name: str) -> None:
        kind = "view" if name in self.shared.views else "table"
        self._command(f"drop temporary {kind} if exists {name}")
        self.shared.views.discard(name)

    def require_scratch(self) -> None:
        if self._readonly == _ONLY_READS:
            raise cannot_work_here()

    def schema(self, qualifiers: list[str]) -> Schema:
        """ClickHouse has databases, with nothing above them."""
        *above, database = [*filter(None, qualifiers)] or [""]
        found = [] if above else self.rows(self.render("engines/clickhouse/schema", name=database))
        if not found:
            raise SqlmineError(no_schema(qualifiers))
        writable = self._readonly not in (_ONLY_READS, _WRITES_ONLY_TEMPORARY_TABLES)
        return Schema("", found[0]["name"], writable)

    def qualified(self, schema: Schema, name: str) -> str:
        return self.identifier(schema.name, name)

    def name_in_view(self, qualifiers: Sequence[str], name: str) -> str:
        return self.identifier(qualifiers[-1], name)

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        select = self.render("engines/clickhouse/objects", schema=schema.name, prefix=prefix)
        return {row["name"]: (row["kind"], row["comment"]) for row in self.rows(select)}

    def publish(self, schema: Schema, result: Publication) -> None:
        publish(self, schema, result)

    def resources(self) -> Resources:
        return resources_of_this_machine()

    def close(self) -> None:
        if self._owned:
            self.con.close()


def _read_all(batches: Any) -> pa.Table:
    return batches.read_all()
