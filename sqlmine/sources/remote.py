"""Sources in a database that is only read. The needed rows and columns are copied into DuckDB."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

import pyarrow as pa

from sqlmine.engines.base import Column, Reader
from sqlmine.engines.drivers import mixed_column
from sqlmine.errors import DatabaseError
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import POSITION, SAMPLE_ROWS, Rows, Source, own_columns, plain
from sqlmine.workspace import Table, Workspace

_HELD_BYTES = 16 << 20


class Remote(Source):
    def __init__(
        self, work: Workspace, description: str, relation: str, reader: Reader, reading: Reading
    ) -> None:
        self._reader, self._relation = reader, relation
        titles = reader.arrow(f"select * from {relation} source where 1 = 0").column_names
        super().__init__(work, description, Rows("", True), titles)
        # Some warehouses charge for every column that is read, however few the rows.
        named = set(map(plain, reading.named_columns)) if reading.item and reading.basket else None
        self._sampled = [title for title in titles if not named or plain(title) in named] or titles

    @cached_property
    def columns(self) -> list[Column]:
        empty = self.work.expose("columns", self._sample.slice(0, 0))
        return self.work.engine.columns(f"select * from {empty}")

    @cached_property
    def _sample(self) -> pa.Table:
        assert self._titles is not None
        found = self._reader.arrow(f"{self._select(self._sampled, None)}\nlimit {SAMPLE_ROWS}")
        cells = dict(zip(self._sampled, found.columns, strict=True))
        columns = [cells.get(title, pa.nulls(len(found))) for title in self._titles]
        return pa.table(columns, self._titles)

    def rows(self, needed: list[Column], where: str | None, others: Sequence[Column] = ()) -> Rows:
        columns = own_columns(needed, others)
        titles, names = [self.titles[c] for c in columns], [c.name for c in columns]
        self.work.progress.show("Fetching the source")
        if where:
            try:
                self._reader.arrow(f"{self._select(titles, where)}\nwhere 1 = 0")
            except DatabaseError as error:
                raise self.bad_condition(where, error) from error
        tables = self._reader.stream(self._select(titles, where), lambda b: self._load(b, names))
        tables = tables or [
            self.work.lend("rows", pa.schema(dict.fromkeys(names, pa.string())).empty_table())
        ]
        rows = f"({' union all '.join(f'select * from {table}' for table in tables)})"
        if POSITION in needed:  # among the rows that came, as a database's have no order
            return Rows(
                f"(select *, row_number() over () - 1 as {POSITION.name} from {rows})", False
            )
        return Rows(rows, rescannable=True)

    def _select(self, titles: list[str], where: str | None) -> str:
        columns = list(map(self._reader.identifier, titles))
        return self.work.engine.render(
            "sources/remote", rows=self._relation, columns=columns, where=where
        )

    def _load(self, batches: Iterator[pa.RecordBatch], names: list[str]) -> list[Table]:
        """A table for each run of batches with the same types, which drivers may vary."""
        tables, types = [], dict.fromkeys(names, pa.null())
        for schema, run in itertools.groupby(batches, lambda batch: batch.schema):
            for name, type_ in zip(names, schema.types, strict=True):
                both = [pa.schema({name: either}) for either in (types[name], type_)]
                try:
                    types[name] = pa.unify_schemas(both, promote_options="permissive").types[0]
                except pa.ArrowException:
                    raise mixed_column(name) from None
            parts = (pa.table(batch).rename_columns(names) for batch in run)
            tables.append(self.work.load("rows", parts, _HELD_BYTES))
        return tables
