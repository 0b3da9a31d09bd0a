"""The last step of a run: its result is stored under a name, or kept where it lies."""

from dataclasses import replace

from sqlmine.analysis.highlights import select_highlights
from sqlmine.engines.base import Row
from sqlmine.engines.one_task import one_task
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.results.contents import Contents
from sqlmine.results.owner import Owner
from sqlmine.results.parts import parts_of, with_improvement
from sqlmine.results.storage import StoredResult
from sqlmine.results.tables import ResultTables, StoredTables, TemporaryTables, inputs_of
from sqlmine.rules.selection import Selection
from sqlmine.sources.lines import Lines


def lines_to_keep(work: Workspace, lines: Lines) -> Lines:
    """In a table of their own. Highlights need them later, when the source may have changed."""
    if work.owns(lines.relation):
        return lines
    select = f"select {', '.join(lines.keys)}, item from {lines.relation} as lines"
    return replace(lines, relation=work.store_select("lines", select).name, details=())


def keep_result(
    work: Workspace,
    chosen: Selection,
    summary: Row,
    stored: StoredResult | None,
    lines: Lines | None = None,
    source: object = None,
) -> ResultTables:
    parts, owner = (
        parts_of(work, chosen, summary),
        Owner(work.engine, [], inputs_of(summary, source)),
    )
    where_it_lies = TemporaryTables(owner, parts, summary, chosen, lines)
    if not stored:
        owner.names += work.hand_over(*chosen.tables, *([Table(lines.relation)] if lines else []))
        return where_it_lies
    runs = where_it_lies.runs() if chosen.found.segments else [summary]
    with one_task(work) as task:
        picks = select_highlights(work, Contents(where_it_lies, runs), task)
        parts, _ = with_improvement(work, chosen, parts, task)
    work.progress.show("Storing the result")
    stored.publish(
        {"picks": f"(\n{picks}\n)", **parts._asdict()},
        chosen.found.features,
        has_items=bool(summary["distinct_items"]),
        rows=chosen.rows,
    )
    return StoredTables(owner, stored, summary)
