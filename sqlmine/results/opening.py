"""Finds results that were stored earlier."""

from sqlmine.engines.connections import Connection, connect
from sqlmine.errors import SqlmineError
from sqlmine.results.result import Result, stored_result
from sqlmine.results.stored import Place, stored_names
from sqlmine.results.summary import FORMAT_VERSION
from sqlmine.settings import parse_memory


def open(name: str, con: Connection, *, memory_limit: str | int | None = None) -> Result:
    """The result that is stored under this name."""
    with connect(con, "open", parse_memory(memory_limit)) as engine:
        place = Place.find(engine, name)
        [summary] = engine.rows(f"select * from {place.table('run')} limit 1")
        if (version := summary["format_version"]) > FORMAT_VERSION:
            raise SqlmineError(
                f'The result "{name}" is in format {version}, and this sqlmine reads up to '
                f"format {FORMAT_VERSION}. Upgrade sqlmine."
            )
    return stored_result(place, summary)


def list_results(con: Connection, schema: str | None = None) -> list[str]:
    """The names of the results that are stored in a schema, by default the current one."""
    with connect(con, "open") as engine:
        names = stored_names(engine, engine.schema([schema] if schema else []))
    engine.close()
    return names
