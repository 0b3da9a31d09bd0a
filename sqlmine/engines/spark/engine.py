"""Spark as an engine. A scratch table is a temporary view on rows that scratch.py keeps."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any, Self, cast

import pyarrow as pa
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession

from sqlmine.engines.base import (
    Column,
    Consumer,
    Engine,
    Function,
    Kind,
    Objects,
    Publication,
    Resources,
    Row,
    Schema,
    kind_of,
    log_statement,
    no_schema,
)
from sqlmine.engines.quoting import spellings
from sqlmine.engines.spark import publishing
from sqlmine.engines.spark.failures import translated
from sqlmine.engines.spark.scratch import Scratch, scratch_for
from sqlmine.errors import SqlmineError
from sqlmine.runtime.arrays import with_plain_fields

TASK_MEMORY = 10**9  # for one shard's tree, unless memory_limit says otherwise

_SMALL_ROWS = 50_000  # a table this small is one partition, which joins and sums need not shuffle
_KINDS: dict[Kind, str] = {
    "integer": "(tiny|small|big)?int",
    "number": "float|double|decimal.*",
    "boolean": "boolean",
    "text": "string.*|(var)?char.*",
    "list": "array.*",
    "nested": "struct.*|map.*|variant",
}
_FROM_ARROW = {
    "bool": "boolean",
    "int64": "bigint",
    "double": "double",
    "list<item: int32>": "array<int>",
}


class Spark(Engine):
    con: SparkSession
    runs_python = takes_spark_frames = True

    def __init__(self, session: SparkSession, memory: int | None = None) -> None:
        super().__init__("spark", session)
        self._memory = memory
        self._pieces = cast(  # of each scratch table
            dict[str, list[DataFrame]], self.shared.remembered.setdefault("pieces", {})
        )
        self._sizes = cast(dict[str, int], self.shared.remembered.setdefault("sizes", {}))

    @classmethod
    def at(cls, url: str, memory: int | None) -> Self:
        builder = SparkSession.Builder()
        with translated():
            if url != "spark://":
                builder = builder.remote(url) if url.startswith("sc:") else builder.master(url)
            return cls(builder.getOrCreate(), memory)

    @property
    def _context(self) -> Any:
        """None over Spark Connect."""
        with suppress(PySparkException):
            return self.con.sparkContext
        return None

    @property
    def _scratch(self) -> Scratch:
        remembered = self.shared.remembered
        if "scratch" not in remembered:
            # Spark has no public call that deletes a checkpoint in shared storage.
            outlives_executors = bool(self._context and self._context.getCheckpointDir())
            remembered["scratch"] = scratch_for(self.con, outlives_executors)
        return cast(Scratch, remembered["scratch"])

    def _frame(self, sql: str) -> DataFrame:
        log_statement(sql)
        return self.con.sql(sql)

    def rows(self, sql: str) -> list[Row]:
        with translated():
            return [row.asDict() for row in self._frame(sql).collect()]

    def count(self, relation: str) -> int:
        return self._sizes[relation] if relation in self._sizes else super().count(relation)

    def arrow(self, select: str) -> pa.Table:
        with translated():
            table = self._frame(select).toArrow()
        return with_plain_fields(table)

    def stream[T](self, select: str, consume: Consumer[T]) -> T:
        return consume(self.arrow(select).to_reader())

    def columns(self, select: str) -> list[Column]:
        with translated():
            types = self.con.sql(f"select * from (\n{select}\n) as described").dtypes
        return [Column(name, type_, kind_of(_KINDS, type_)) for name, type_ in types]

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        for parts in spellings(name)[:2]:
            with translated(), suppress(AnalysisException):
                if self.con.catalog.tableExists(self.identifier(*parts)):
                    return self.identifier(*parts), True
        return None

    def store(self, name: str, select: str) -> int:
        return int(self.store_and_aggregate(name, select, "")["rows"])

    append = store

    def transform(self, name: str, select: str, function: Function) -> int:
        return int(self.store_and_aggregate(name, select, "", function)["rows"])

    def store_and_aggregate(
        self, name: str, select: str, aggregates: str, function: Function | None = None
    ) -> Row:
        """The job that computes the rows aggregates them too."""
        log_statement("\n-- ".join([select, *aggregates.splitlines()]))
        with translated(), self._this_python():
            frame = self.con.sql(select)
            return self._keep(name, _applied(function, frame) if function else frame, aggregates)

    @contextmanager
    def _this_python(self) -> Iterator[None]:
        """On one machine, workers would be whichever python3 is on the PATH."""
        context = self._context
        if not (context and context.master.startswith("local")) or "PYSPARK_PYTHON" in os.environ:
            yield
            return
        before, context.pythonExec = context.pythonExec, sys.executable
        try:
            yield
        finally:
            context.pythonExec = before

    def _keep(self, name: str, frame: DataFrame, aggregates: str = "") -> Row:
        pieces = self._pieces.setdefault(name, [])
        frame = self._scratch.keep(name, frame)
        pieces.append(frame)
        wanted = ",\n".join(filter(None, ["count(*) as rows", aggregates]))
        row: Row = frame.selectExpr(f"struct({wanted}\n)").collect()[0][0].asDict()
        self._sizes[name] = self._sizes.get(name, 0) + row["rows"]
        if pieces[1:]:
            # Rows that pass through an array lose the constraints of their first plan, on which
            # the optimizer fails in a union.
            bare = (piece.selectExpr("inline(array(struct(*)))") for piece in pieces)
            frame = reduce(lambda rows, more: rows.union(more), bare)
        elif row["rows"] <= _SMALL_ROWS:
            frame = frame.coalesce(1)
        frame.createOrReplaceTempView(name)
        return row

    def expose(self, name: str, data: DataFrame | pa.Table) -> None:
        with translated():
            if isinstance(data, DataFrame):
                # To drop a view of the very frame would drop the caller's cache of it.
                data.where("true").createOrReplaceTempView(name)
            else:
                self._keep(name, self._as_frame(with_plain_fields(data)))

    def _as_frame(self, table: pa.Table) -> DataFrame:
        if len(table):
            return self.con.createDataFrame(table)
        # Spark Connect reads the types only from a table that has a row.
        nulls = pa.table([pa.nulls(1, field.type) for field in table.schema], schema=table.schema)
        return self.con.createDataFrame(nulls).limit(0)

    def view(self, name: str, select: str) -> None:
        self.rows(f"create or replace temp view {name} as\n{select}")

    def drop(self, name: str) -> None:
        with translated():
            if name in self._pieces:
                self._scratch.free(name)
                del self._pieces[name]
                self._sizes.pop(name, None)
            self.con.catalog.dropTempView(name)

    def schema(self, qualifiers: list[str]) -> Schema:
        catalog = self.con.catalog
        with translated():
            path = [catalog.currentCatalog(), *(qualifiers or [catalog.currentDatabase()])][-2:]
            if len(qualifiers) > 2 or not catalog.databaseExists(self.identifier(*path)):
                raise SqlmineError(no_schema(qualifiers))
        return Schema(path[0], path[1], writable=True)

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        with translated():
            database = self.identifier(schema.catalog, schema.name)
            tables = self.con.catalog.listTables(database, f"{prefix}*")
        return {
            table.name.lower(): (
                "view" if table.tableType == "VIEW" else "table",
                table.description,
            )
            for table in tables
            if not table.isTemporary
        }

    def publish(self, schema: Schema, result: Publication) -> None:
        publishing.publish(self, schema, result)

    def resources(self) -> Resources:
        remembered = self.shared.remembered
        if self._context:
            remembered["tasks"] = self._context.defaultParallelism
        elif "tasks" not in remembered:  # a range is cut into as many as can run at once
            tasks = self.rows("select distinct spark_partition_id() from range(100000)")
            remembered["tasks"] = len(tasks)
        return Resources(cast(int, remembered["tasks"]), self._memory or TASK_MEMORY)

    def close(self) -> None:
        """A session is shared by the whole process, so it stays."""


def _applied(function: Function, frame: DataFrame) -> DataFrame:
    def on_group(table: pa.Table) -> pa.Table:
        return function.call(table)

    def on_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from function.call(pa.table(batch)).to_batches()

    made = _as_ddl(function.makes)
    if function.by:
        return frame.groupBy(*function.by).applyInArrow(on_group, made)
    return frame.mapInArrow(on_batches, made)


def _as_ddl(schema: pa.Schema) -> str:
    return ", ".join(f"{field.name} {_FROM_ARROW[str(field.type)]}" for field in schema)
