"""Finds results that were stored earlier."""

from sqlmine.api.result import Result
from sqlmine.arguments.checks import parse_memory
from sqlmine.engines.connections import Connection, connect
from sqlmine.results.storage import StoredResult, stored_names
from sqlmine.results.tables import open_result


def open(name: str, con: Connection, *, memory_limit: str | int | None = None) -> Result:
    """A result that was stored earlier.

    Args:
        name: The name that it was stored under, such as "shop" or "analytics.shop".
        con: The database that holds it: a connection, a DuckDB file or a URL.
        memory_limit: Such as "2GB", for a DuckDB file that sqlmine opens.
    """
    with connect(con, "open", parse_memory(memory_limit)) as engine:
        return Result(open_result(StoredResult.find(engine, name)))


def list_results(con: Connection, schema: str | None = None) -> list[str]:
    """The names of the results that are stored in a schema.

    Args:
        con: A connection, a DuckDB file or a URL.
        schema: By default, the current one.
    """
    with connect(con, "open") as engine:
        names = stored_names(engine, engine.schema([schema] if schema else []))
    engine.close()
    return names
