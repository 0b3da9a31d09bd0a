"""The steps of a run, written down as SQL that needs no Python.

A `_Script` takes the workspace's place. The steps are those of mining.py, but they get no look at
any table, so each number that Python would have fetched is a subquery.
"""

from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.baskets.dictionary import encode
from sqlmine.baskets.numbering import number_baskets
from sqlmine.baskets.thresholds import with_thresholds
from sqlmine.engines.base import OWNED, Row
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.quoting import Sql
from sqlmine.engines.workspace import Steps, Table
from sqlmine.features.constraints import without_excluded
from sqlmine.miners import apriori
from sqlmine.pipeline.summarizing import Outcome, summary_row
from sqlmine.pipeline.to_rules import to_rules
from sqlmine.results.columns import BY_VIEW
from sqlmine.results.parts import parts_of, with_improvement
from sqlmine.results.storage import (
    EMPTY_SOURCE,
    RESULT,
    SCRIPTED,
    split_result_name,
    table_name,
    view_name,
    view_select,
)
from sqlmine.rules.selection import Itemsets, Selection
from sqlmine.runtime.progress import Progress
from sqlmine.sources.unseen import copy_unseen, unseen_lines


class _Script(Steps):
    def __init__(self, dialect: Dialect, result_name: str) -> None:
        self.engine, self.progress = dialect, Progress(False)
        self.selects: dict[str, str] = {}  # of each step's table, in order
        is_private = dialect.macros.script_steps_are_private
        self._prefix = "sqlmine_" if is_private else f"sqlmine_{result_name}_"

    def store_select(self, label: str, select: str) -> Table:
        name = f"{self._prefix}{len(self.selects) + 1}_{label}"
        self.selects[name] = select
        return Table(name)

    def drop(self, *tables: Table | str) -> None:
        """The script drops them all at its end."""


def write_select(sql: Dialect, source: str, reading: Reading, settings: Settings) -> str:
    """One SELECT of the rules, with a CTE for each step."""
    script = _Script(sql, "")
    chosen, _ = _mine(script, copy_unseen(script, source, reading), source, reading, settings)
    rules = view_select(sql, "rules", {"rules": str(chosen.rules)}, reading.features)
    return sql.render("pipeline/script/select", steps=script.selects, rules=rules)


def write_script(sql: Dialect, source: str, reading: Reading, settings: Settings, name: str) -> str:
    """Statements that store the result under a name."""
    qualifiers, prefix = split_result_name(name)
    sql.check_name(max(RESULT.names(prefix), key=len))
    script = _Script(sql, prefix)
    copy = copy_unseen(script, source, reading)
    chosen, summary = _mine(script, copy, source, reading, settings)
    parts, _ = with_improvement(script, chosen, parts_of(script, chosen, summary))
    result = SCRIPTED.definitions(sql, qualifiers, prefix, parts._asdict(), reading.features)

    def qualified(name: str) -> str:
        return sql.identifier(*qualifiers, name)

    return sql.render(
        sql.macros.script_template,
        steps=script.selects,
        lines=copy.name,
        names=RESULT.names(prefix),
        prefix=prefix,
        qualifiers=qualifiers,
        schema=qualifiers[-1] if qualifiers else None,
        result=result.renamed(qualified),
        view_columns={qualified(view_name(prefix, view)): BY_VIEW[view] for view in RESULT.views},
        highlights=qualified(view_name(prefix, "highlights")),
        picks=qualified(table_name(prefix, "picks")),
        comment=OWNED,
        run=qualified(table_name(prefix, "run")),
        distinct_items=summary["distinct_items"],
        is_filled=RESULT.is_filled,
        empty_source=EMPTY_SOURCE,
    )


def _mine(
    script: _Script, copy: Table, source: str, reading: Reading, settings: Settings
) -> tuple[Selection, Row]:
    assert settings.max_size
    lines = without_excluded(script, unseen_lines(script, copy, source, reading), settings)
    baskets = number_baskets(script, lines)
    counted = f"(select count(*) as baskets from {baskets.keys})"
    totals = script.store_select("thresholds", with_thresholds(script.engine, counted, settings))
    n, min_count = Sql(f"(select baskets from {totals})"), Sql(f"(select min_count from {totals})")
    data = encode(script, baskets, min_count)
    table = apriori.mine_unwatched(script, data, n, min_count, settings.max_size)
    chosen = to_rules(
        script, Itemsets(table, settings.min_count or 1, data.dictionary), n, settings
    )

    rows = f"(select count(*) from {copy})"
    outcome = Outcome(
        algorithm="apriori",
        baskets=n,
        min_count=min_count,
        complete_from=min_count,
        created_at=Sql(script.engine.macros.utc_now()),
        distinct_items=Sql(f"(select count(*) from {baskets.item_rows})"),
        rows_read=Sql(rows),
        rows_left_out=Sql(f"{rows} - (select coalesce(sum(lines), 0) from {baskets.keys})"),
        notes=[],
        source_notes=[],
    )
    return chosen, summary_row(settings, lines, outcome)
