"""Where Spark keeps the rows of a scratch table, so that no plan holds the ones before it."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pyspark.sql import DataFrame, SparkSession

from sqlmine.engines.spark.failures import translated
from sqlmine.errors import DatabaseError
from sqlmine.runtime.folders import call_before_the_end

SCHEMA_SETTING = "spark.sqlmine.scratchSchema"
_COMMENT = "Scratch of sqlmine, made on "
_ABANDONED_AFTER = timedelta(days=7)


class Scratch(ABC):
    @abstractmethod
    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        """The same rows, computed once."""

    @abstractmethod
    def free(self, name: str) -> None:
        """Let go of all that was kept under this name."""


def scratch_for(session: SparkSession, outlives_executors: bool) -> Scratch:
    schema = None
    with suppress(DatabaseError), translated():  # serverless Databricks hides most settings
        schema = session.conf.get(SCHEMA_SETTING, None)
    if not (schema or outlives_executors):
        with suppress(DatabaseError), translated():  # it refuses this too
            # PySpark hands a checkpoint to the active Connect session, which may be another one.
            if session.range(1).localCheckpoint(eager=False).sparkSession is session:
                return Checkpoints()
    catalog = session.catalog
    return Tables(session, schema or f"`{catalog.currentCatalog()}`.`{catalog.currentDatabase()}`")


class Checkpoints(Scratch):
    """In the executors' memory, or on their disks."""

    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        return frame.localCheckpoint(eager=False)

    def free(self, name: str) -> None:
        """Spark's own cleaner does that, once no frame or view refers to it."""


class Tables(Scratch):
    """Real tables, which outlive the session unless they are dropped."""

    def __init__(self, session: SparkSession, schema: str) -> None:
        self._session, self._schema = session, schema
        self._tables: dict[str, list[str]] = {}
        call_before_the_end(self._free_all)
        with suppress(DatabaseError), translated():  # the schema may not let us list it
            self._drop_abandoned()

    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        tables = self._tables.setdefault(name, [])
        tables.append(f"{self._schema}.{name}_{len(tables)}")
        made = f"{_COMMENT}{datetime.now(UTC).date()}"
        frame.writeTo(tables[-1]).tableProperty("comment", made).create()
        return self._session.table(tables[-1])

    def free(self, name: str) -> None:
        for table in self._tables.get(name, ()):
            self._session.sql(f"drop table if exists {table}")
        self._tables.pop(name, None)

    def _free_all(self) -> None:
        for name in list(self._tables):
            with suppress(Exception):  # the session may have been stopped
                self.free(name)

    def _drop_abandoned(self) -> None:
        """Those of a process that was killed, or whose session ended first."""
        last_day = str(datetime.now(UTC).date() - _ABANDONED_AFTER)
        for table in self._session.catalog.listTables(self._schema, "sqlmine_*"):
            made = re.fullmatch(rf"{_COMMENT}([\d-]+)", table.description or "")
            if made and made[1] < last_day:
                with suppress(DatabaseError), translated():  # it may be another user's
                    self._session.sql(f"drop table if exists {self._schema}.{table.name}")
