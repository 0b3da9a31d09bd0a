"""Runs a script for BigQuery on ZetaSQL, which has its language but keeps no tables."""

import re
from functools import cache

from warehouses import Warehouse

# Parts of the language that BigQuery lacks, or that it has only lately.
_NOT_IN_BIGQUERY = "ARRAY_EQUALITY|ARRAY_ORDERING|GROUP_BY_ARRAY|GROUP_BY_STRUCT|ARRAY_OF_ARRAY"
_CREATE = re.compile(
    r"create (or replace )?(?:temp )?(table|view) (if not exists )?(\S+)"
    r"(?: options \(.*?\))? as\s(.*)",
    re.DOTALL,
)
_DROP = re.compile(r"drop (table|view) (if exists )?(\S+)")


@cache
def _language():
    from zetasql.types import LanguageFeature, LanguageOptions, ProductMode

    language = LanguageOptions.maximum_features()
    language.product_mode = ProductMode.PRODUCT_EXTERNAL
    language.enabled_language_features = [
        feature
        for feature in language.enabled_language_features
        if not re.search(_NOT_IN_BIGQUERY, LanguageFeature(feature).name)
    ]
    return language


class BigQuery(Warehouse):
    """A view is computed when it is made."""

    dialect, quote = "bigquery", "`"

    def __init__(self):
        from zetasql.core.local_service import ZetaSqlLocalService

        super().__init__(ZetaSqlLocalService.get_instance())
        self._tables = {}  # by name: its kind, columns and content

    def script(self, text):
        from zetasql.api import Parser

        Parser.parse_script_static(text, _language())
        for statement in filter(str.strip, text.split(";\n")):
            self.sql(re.sub(r"\A(\s*--.*\n)*\s*", "", statement))

    def sql(self, text):
        if made := _CREATE.match(text):
            replaces, kind, is_optional, name, select = made.groups()
            old = self._tables.get(name := name.strip("`"))
            assert not old or is_optional or (replaces and old[0] == kind), f"{name} exists"
            if not (old and is_optional):
                self._tables[name] = kind, *self._evaluate(select)
                rows = self._rows(self._tables[name][2])
                assert not any(None in v for row in rows for v in row if isinstance(v, list)), name
            return []
        if dropped := _DROP.match(text):
            if not dropped[2] or dropped[3].strip("`") in self._tables:
                assert self._tables.pop(dropped[3].strip("`"))[0] == dropped[1]
            return []
        return self._rows(self._evaluate(text)[1])

    def create(self, name, table):
        from sqlmine.engines.dialect import Dialect

        literal = Dialect("bigquery").literal
        types = {"int64": "int64", "double": "float64"}
        types = {f.name: types.get(str(f.type), "string") for f in table.schema}
        structs = (
            ", ".join(f"cast({literal(row[name])} as {types[name]}) as {name}" for name in row)
            for row in table.to_pylist()
        )
        rows = ", ".join(f"struct({fields})" for fields in structs)
        self.sql(f"create or replace table {name} as select * from unnest([{rows}])")

    def objects(self):
        return sorted(self._tables)

    def records(self, name):
        _, columns, content = self._tables[name]
        names = [column.name for column in columns]
        return [dict(zip(names, row, strict=True)) for row in self._rows(content)]

    def _evaluate(self, select):
        from zetasql import types
        from zetasql.wasi._pb2.zetasql.local_service.local_service_pb2 import EvaluateQueryResponse

        used = {n: t for n, t in self._tables.items() if re.search(rf"\b{n}\b", select)}
        catalog = types.SimpleCatalog(
            name="dataset",
            table=[types.SimpleTable(name=name) for name in used],
            builtin_function_options=types.ZetaSQLBuiltinFunctionOptions(
                language_options=_language()
            ),
        )
        request = types.EvaluateQueryRequest(
            sql=select,
            options=types.AnalyzerOptions(language_options=_language()),
            simple_catalog=catalog,
        ).to_proto()
        # The package's own classes would lose a table that has no rows.
        for name, (_, columns, rows) in used.items():
            [table] = (table for table in request.simple_catalog.table if table.name == name)
            table.column.extend(columns)
            request.table_content[name].table_data.CopyFrom(rows)
        answer = self.con.wasm_client.call_grpc_func(
            "ZetaSqlLocalService_EvaluateQuery", request, EvaluateQueryResponse
        )
        return answer.prepared.columns, answer.content.table_data

    def _rows(self, content):
        return [tuple(map(_plain, row.cell)) for row in content.row]


def _plain(value):
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return list(map(_plain, value.array_value.element))
    return kind and getattr(value, kind)
