"""Sources that are files."""

import csv
import glob
import gzip
import itertools
from dataclasses import replace
from pathlib import Path

from sqlmine.errors import SqlmineError
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Source
from sqlmine.workspace import Workspace


def find_files(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    return [path] if path.is_file() else []


def open_files(
    work: Workspace, description: str, paths: list[Path], reading: Reading
) -> tuple[Source, Reading]:
    [path] = paths
    engine, exact = work.engine, glob.escape(str(path.absolute()))
    if path.suffix.lower() == ".parquet":
        relation = engine.subquery("sources/parquet", paths=[exact])
    else:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            head = list(csv.reader(itertools.islice(file, 1000)))
        fimi = ".dat" in path.suffixes
        if reading.item:
            relation = engine.subquery("sources/csv", path=exact, names=head[0])
        elif fimi or reading.layout == "lines" or len(set(map(len, head))) > 1:
            relation = engine.subquery("sources/lines", path=exact, separator=" " if fimi else ",")
            reading = replace(reading, layout="lines")
        else:
            raise SqlmineError(
                f"{description} looks like a table with the columns {', '.join(head[0])}. Pass "
                'basket and item, or layout="lines" if each line is a basket.'
            )
    columns = engine.columns(f"from {relation}")
    return Source(description, relation, columns, path.suffix.lower() == ".parquet"), reading
