"""Sources in a database that is only read. The needed rows and columns are copied into DuckDB."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import pyarrow as pa

from sqlmine.arguments.features import numbered
from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column, Reader
from sqlmine.engines.drivers import mixed_column
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import DatabaseError, listing
from sqlmine.sources.source import POSITION, SAMPLE_ROWS, Rows, Source, own_columns, plain

_HELD_BYTES = 16 << 20
_ROW_CAPS = ("limit", "fetch", "top")  # most databases, Oracle, SQL Server


class Remote(Source):
    """Every query has the user's condition: some warehouses charge for each row that they scan."""

    filters_itself = True

    def __init__(
        self, work: Workspace, description: str, relation: str, reader: Reader, reading: Reading
    ) -> None:
        super().__init__(work, description, Rows("", True))
        self._reader, self._relation, self._where = reader, relation, reading.where
        self._titles = self._all_titles = self._read_titles()
        self._fetched: dict[tuple[str, ...], str] = {}  # by titles, a relation of numbered columns
        # Where the columns are named, nothing is to be inferred, and their rows are the sample.
        all_are_named = reading.item and reading.basket and not reading.expressions
        names = reading.named_columns if all_are_named else []
        named = {plain(part) for name in names for part in (name, name.partition(".")[0])}
        self._named = tuple(title for title in self._all_titles if plain(title) in named)

    def _read_titles(self) -> list[str]:
        try:
            return list(self._reader.arrow(self._select((), no_rows=True)).column_names)
        except DatabaseError as error:
            where, self._where = self._where, None
            if not where:
                raise
            self._titles = self._read_titles()
            raise self.bad_condition(where, error) from error

    def listing(self) -> str:
        return listing(self._titles or [])

    @cached_property
    def columns(self) -> list[Column]:
        no_rows = self._of_named(rows=0) if self._named else self._sample.slice(0, 0)
        empty = self.work.expose("columns", no_rows)
        return self.work.engine.columns(f"select * from {empty}")

    @cached_property
    def _sample(self) -> pa.Table:
        if not self._named:
            cap = next(filter(self._understands, _ROW_CAPS), None)
            return self._reader.arrow(self._select((), cap=cap)).slice(0, SAMPLE_ROWS)
        return self._of_named(SAMPLE_ROWS)

    def _of_named(self, rows: int) -> pa.Table:
        """The first rows, with NULL for the columns that were not fetched."""
        found = self.work.engine.arrow(f"select * from {self._fetch(self._named)} limit {rows}")
        cells = dict(zip(self._named, found.columns, strict=True))
        columns = [cells.get(title, pa.nulls(len(found))) for title in self._all_titles]
        return pa.table(columns, self._all_titles)

    def _understands(self, cap: str) -> bool:
        try:
            self._reader.arrow(self._select((), no_rows=True, cap=cap))
        except DatabaseError:
            return False
        return True

    def _own_rows(self, needed: list[Column], where: str | None, others: Sequence[Column]) -> Rows:
        columns = own_columns(needed, others)
        titles = tuple(self.titles[column] for column in columns)
        fetched = self._named if set(titles) <= set(self._named) else titles
        renamed = [
            f"column_{fetched.index(title) + 1} as {self.work.engine.identifier(column.name)}"
            for title, column in zip(titles, columns, strict=True)
        ]
        if POSITION in needed:  # among the rows that came, as a database's have no order
            renamed.append(f"row_number() over () - 1 as {POSITION.name}")
        relation = f"(select {', '.join(renamed)} from {self._fetch(fetched)})"
        return Rows(relation, rescannable=POSITION not in needed)

    def _fetch(self, titles: tuple[str, ...]) -> str:
        if titles not in self._fetched:
            self.work.progress.show("Fetching the source")
            tables = self._reader.stream(self._select(titles), partial(self._load, titles))
            no_rows = pa.schema(dict.fromkeys(numbered("column", len(titles)), pa.string()))
            tables = tables or [self.work.expose_arrow("rows", no_rows.empty_table())]
            self._fetched[titles] = union_all(f"select * from {table}" for table in tables)
        return self._fetched[titles]

    def _select(self, titles: Sequence[str], no_rows: bool = False, cap: str | None = None) -> str:
        """Of these columns, or of all."""
        return self.work.engine.render(
            "sources/remote",
            rows=self._relation,
            columns=list(map(self._reader.identifier, titles)),
            where=self._where,
            no_rows=no_rows,
            cap=cap,
            first_rows=SAMPLE_ROWS,
        )

    def _load(self, titles: Sequence[str], batches: Iterator[pa.RecordBatch]) -> list[Table]:
        """A table for each run of batches with the same types, which drivers may vary."""
        tables, types = [], dict.fromkeys(titles, pa.null())
        for schema, run in itertools.groupby(batches, lambda batch: batch.schema):
            for name, type_ in zip(titles, schema.types, strict=True):
                both = [pa.schema({name: either}) for either in (types[name], type_)]
                try:
                    types[name] = pa.unify_schemas(both, promote_options="permissive").types[0]
                except pa.ArrowException:
                    raise mixed_column(name) from None
            names = numbered("column", len(titles))
            parts = (pa.table(batch).rename_columns(names) for batch in run)
            tables.append(self.work.load("rows", parts, _HELD_BYTES))
        return tables
