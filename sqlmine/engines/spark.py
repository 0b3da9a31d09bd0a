"""Spark as an engine.

A scratch table is a checkpoint under a temporary view, so that no plan holds the ones before it.
The catalog has no transactions. A stored part is therefore a view on a table of its own run, and
a replace writes all the new tables before it switches any view.
"""

import os
import re
import secrets
import sys
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any, Self, cast

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark import StorageLevel
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from sqlmine.engines.base import (
    OWNED,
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
    T,
    kind_of,
    log_statement,
    no_schema,
)
from sqlmine.engines.quoting import spellings
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.masking import as_cause
from sqlmine.runtime.messages import message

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


class Spark(Engine):
    con: SparkSession
    runs_python = takes_spark_frames = True

    def __init__(self, session: SparkSession, memory: int | None = None) -> None:
        super().__init__("spark", session)
        self._memory = memory
        self._checkpoints = cast(
            dict[str, list[DataFrame]], self.shared.remembered.setdefault("checkpoints", {})
        )

    @classmethod
    def at(cls, url: str, memory: int | None) -> Self:
        builder = SparkSession.Builder()
        with _translated():
            return cls(
                (builder if url == "spark://" else builder.master(url)).getOrCreate(), memory
            )

    def _frame(self, sql: str) -> DataFrame:
        log_statement(sql)
        return self.con.sql(sql)

    def rows(self, sql: str) -> list[Row]:
        with _translated():
            return [row.asDict() for row in self._frame(sql).collect()]

    def arrow(self, select: str) -> pa.Table:
        with _translated():
            table = self._frame(select).toArrow()
        return table.cast(pa.schema(map(_like_the_others, table.schema)))

    def stream(self, select: str, consume: Consumer[T]) -> T:
        return consume(self.arrow(select).to_reader())

    def columns(self, select: str) -> list[Column]:
        with _translated():
            types = self.con.sql(f"select * from (\n{select}\n) as described").dtypes
        return [Column(name, type_, kind_of(_KINDS, type_)) for name, type_ in types]

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        for parts in spellings(name)[:2]:
            with _translated(), suppress(AnalysisException):
                if self.con.catalog.tableExists(self.identifier(*parts)):
                    return self.identifier(*parts), True
        return None

    def store(self, name: str, select: str) -> int:
        with _translated():
            return self._keep(name, self._frame(select))

    append = store

    def transform(self, name: str, select: str, function: Function) -> int:
        def on_group(table: pa.Table) -> pa.Table:
            return function.call(table)

        def on_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                yield from function.call(pa.table(batch)).to_batches()

        with _translated(), self._this_python():
            rows, made = self._frame(select), from_arrow_schema(function.makes)
            if function.by:
                return self._keep(name, rows.groupBy(*function.by).applyInArrow(on_group, made))
            return self._keep(name, rows.mapInArrow(on_batches, made))

    @contextmanager
    def _this_python(self) -> Iterator[None]:
        """On one machine, workers would be whichever python3 is on the PATH."""
        context = self.con.sparkContext
        before = context.pythonExec
        if str(context.master).startswith("local") and "PYSPARK_PYTHON" not in os.environ:
            context.pythonExec = sys.executable
        try:
            yield
        finally:
            context.pythonExec = before

    def _keep(self, name: str, frame: DataFrame) -> int:
        # Only a checkpoint in shared storage outlives an executor, but it is computed twice.
        if self.con.sparkContext.getCheckpointDir():
            callers = frame.storageLevel != StorageLevel.NONE  # an equal plan is cached already
            cached = frame.persist()
            frame = cached.checkpoint()
            if not callers:
                cached.unpersist()
        else:
            frame = frame.localCheckpoint(eager=False)
        pieces = self._checkpoints.setdefault(name, [])
        pieces.append(frame)
        rows = _rdd(frame).count()
        if pieces[1:]:
            frame = reduce(lambda rows, more: rows.union(more), map(self._bare, pieces))
        elif rows <= _SMALL_ROWS:
            frame = frame.coalesce(1)
        frame.createOrReplaceTempView(name)
        return int(rows)

    def _bare(self, checkpoint: DataFrame) -> DataFrame:
        """Without the constraints of its first plan, on which the optimizer fails in a union."""
        session, schema = self.con._jsparkSession, checkpoint._jdf.schema()
        return DataFrame(session.internalCreateDataFrame(_rdd(checkpoint), schema, False), self.con)

    def expose(self, name: str, data: DataFrame | pa.Table) -> None:
        with _translated():
            if isinstance(data, DataFrame):
                data.createOrReplaceTempView(name)
            else:
                plain = data.cast(pa.schema(map(_like_the_others, data.schema)))
                self._keep(name, self.con.createDataFrame(plain))

    def view(self, name: str, select: str) -> None:
        self.rows(f"create or replace temp view {name} as\n{select}")

    def drop(self, name: str) -> None:
        with _translated():
            # dropTempView would also uncache the caller's frame, if the view is one.
            self.con._jsparkSession.sessionState().catalog().dropTempView(name)
            for frame in self._checkpoints.pop(name, []):
                # The RDD's own unpersist would log a warning for every scratch table.
                self.con.sparkContext._jsc.sc().unpersistRDD(_rdd(frame).id(), False)
                self._delete_files(_rdd(frame).getCheckpointFile())

    def _delete_files(self, checkpoint_folder: Any) -> None:
        """By default Spark never removes a checkpoint in shared storage."""
        if checkpoint_folder.isDefined():
            java: Any = self.con._jvm
            path = java.org.apache.hadoop.fs.Path(checkpoint_folder.get())
            path.getFileSystem(self.con._jsc.hadoopConfiguration()).delete(path, True)

    def require_scratch(self) -> None:
        if not hasattr(self.con, "_jsparkSession"):
            raise SqlmineError(
                "A Spark Connect session cannot hold scratch tables. Use a classic one."
            )

    def schema(self, qualifiers: list[str]) -> Schema:
        catalog = self.con.catalog
        with _translated():
            path = [catalog.currentCatalog(), *(qualifiers or [catalog.currentDatabase()])][-2:]
            if len(qualifiers) > 2 or not catalog.databaseExists(self.identifier(*path)):
                raise SqlmineError(no_schema(qualifiers))
        return Schema(path[0], path[1], writable=True)

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        with _translated():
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

    @contextmanager
    def changing(self, schema: Schema, prefix: str) -> Iterator[None]:
        yield

    def publish(self, schema: Schema, result: Publication) -> None:
        tables, views = result.tables, result.views
        objects = self._objects_like(schema, [*tables, *views])
        of_run = {name: f"{name}_{secrets.token_hex(4)}" for name in tables}
        after = {name: f"select * from {self.qualified(schema, of_run[name])}" for name in tables}
        after |= views
        before = {name: self._view_text(schema, name) for name in after if name.lower() in objects}
        try:
            for name, select in tables.items():
                target = self.qualified(schema, of_run[name])
                self.rows(f"create table {target} comment '{OWNED}' as\n{select}")
            self._define(schema, after, existing=before)
        except BaseException:
            self._define(schema, before, existing=before)
            super().unpublish(schema, dict.fromkeys(set(after) - set(before), "view if exists"))
            super().unpublish(schema, dict.fromkeys(of_run.values(), "table if exists"))
            raise
        super().unpublish(schema, _tables_of_runs(objects, tables))

    def unpublish(self, schema: Schema, kinds: Mapping[str, str]) -> None:
        tables = _tables_of_runs(self._objects_like(schema, list(kinds)), kinds)
        super().unpublish(schema, {**kinds, **tables})

    def _objects_like(self, schema: Schema, names: list[str]) -> Objects:
        return self.objects(schema, os.path.commonprefix(names))  # noqa: RUF071  (not paths)

    def _define(self, schema: Schema, views: Mapping[str, str], existing: Container[str]) -> None:
        for name, select in views.items():
            target = self.qualified(schema, name)
            # Unlike a replace, ALTER keeps the grants.
            start = (
                f"alter view {target}"
                if name in existing
                else f"create view {target} comment '{OWNED}'"
            )
            self.rows(f"{start} as\n{select}")

    def _view_text(self, schema: Schema, name: str) -> str:
        facts = self.rows(f"describe extended {self.qualified(schema, name)}")
        return str({fact["col_name"]: fact["data_type"] for fact in facts}["View Text"])

    def resources(self) -> Resources:
        return Resources(self.con.sparkContext.defaultParallelism, self._memory or TASK_MEMORY)

    def close(self) -> None:
        """A session is shared by the whole process, so it stays."""


def _tables_of_runs(objects: Objects, parts: Iterable[str]) -> dict[str, str]:
    pattern = re.compile(f"({'|'.join(parts)})_[0-9a-f]{{8}}".lower())
    ours = (name for name, (_, comment) in objects.items() if comment == OWNED)
    return dict.fromkeys(filter(pattern.fullmatch, ours), "table if exists")


def _rdd(checkpoint: DataFrame) -> Any:
    """PySpark has no public call that counts a checkpoint in one job, or that frees it."""
    return checkpoint._jdf.queryExecution().logical().rdd()


def _like_the_others(field: pa.Field) -> pa.Field:
    """A column as every engine gives it: nullable, and not dictionary-encoded."""
    type_ = field.type
    if pa.types.is_dictionary(type_):
        type_ = type_.value_type
    elif pa.types.is_list(type_):
        type_ = pa.list_(pa.field("l", type_.value_type))
    return pa.field(field.name, type_)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError) as error:
        text = str(error)
        if missing := re.search(r"No module named '(\w+)", text):
            raise DatabaseError(
                message(
                    "The executors' Python has no module {module}. Install sqlmine there, point "
                    'PYSPARK_PYTHON at it, or pass `algorithm="apriori"`, which needs only SQL.',
                    module=missing[1],
                )
            ) from error
        # What follows the message is our SQL, its plan or a Java stack.
        raise DatabaseError(re.split(r";\n|\n+== SQL|\n\tat ", text.strip())[0]) from as_cause(
            error
        )
