"""Files in SPMF's format, with a sequence on each line: -1 ends an event, and -2 the sequence."""

from dataclasses import replace

from sqlmine.arguments.reading import Reading
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.files.basket_lines import item_names
from sqlmine.sources.files.grids import Grid
from sqlmine.sources.source import Rows, Source


def open_sequence_lines(
    work: Workspace, name: str, grids: list[Grid], reading: Reading
) -> tuple[Source, Reading]:
    """A source with the columns sequence, position and item."""
    selects = [
        work.engine.render(
            "sources/files/sequence_lines",
            records=grid.records(work),
            file=number,
            files=len(grids),
            has_times=any(cell.startswith("<") for line in grid.head for cell in line),
            names=item_names(work, grid),
        )
        for number, grid in enumerate(grids)
    ]
    table = work.store_copy("sequences", union_all(selects))
    return Source(work, name, Rows(table.name, rescannable=True)), replace(
        reading,
        layout="long",
        separator=None,
        basket=reading.basket or "sequence",
        by=reading.by or "position",
        item=reading.item or "item",
    )
