"""The steps of a run, written down as SQL that needs no Python.

A `_Script` takes the workspace's place. The steps are those of mining.py and partners.py, but they
get no look at any table, so each number that Python would have fetched is a subquery.
"""

from typing import NamedTuple

from sqlmine.analysis.partners import Wanted, best_of, bought_together
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.baskets.dictionary import encode
from sqlmine.baskets.numbering import Baskets, number_baskets
from sqlmine.baskets.thresholds import with_thresholds
from sqlmine.engines.base import OWNED, Row
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.quoting import Sql, union_all
from sqlmine.engines.workspace import Steps, Table
from sqlmine.features.constraints import without_excluded
from sqlmine.features.labels import described
from sqlmine.features.lines import with_features
from sqlmine.features.segments import segments_with_thresholds
from sqlmine.miners import apriori
from sqlmine.pipeline.summarizing import Outcome, summary_row
from sqlmine.pipeline.tallies import Tallies
from sqlmine.pipeline.to_rules import to_rules
from sqlmine.results import format_1
from sqlmine.results.columns import BY_VIEW, OF_PARTNERS
from sqlmine.results.layouts import RELATED, RESULT, SCRIPTED, table_name, view_name, view_select
from sqlmine.results.parts import parts_of, with_improvement
from sqlmine.results.storage import EMPTY_SOURCE, split_result_name
from sqlmine.rules.selection import Itemsets, Selection
from sqlmine.runtime.progress import Progress
from sqlmine.sources.unseen import copy_unseen, unseen_lines


class Job(NamedTuple):
    source: str
    reading: Reading
    settings: Settings
    partners: Wanted | None  # for a bought-together table, in place of rules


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

    def append(self, label: str, table: Table | None, select: str) -> Table:
        """A step of a single SELECT cannot be added to, so this is a new one."""
        if not table:
            return self.store_select(label, select)
        return self.store_copy(label, union_all([f"select * from {table}", select]))

    def drop(self, *tables: Table | str) -> None:
        """The script drops them all at its end."""


class _Mined(NamedTuple):
    found: Itemsets
    baskets: Baskets
    copy: Table  # of the source
    n: Sql
    min_count: Sql  # with segments, the lowest

    @property
    def distinct_items(self) -> Sql:
        return Sql(f"(select count(distinct item) from {self.baskets.item_rows})")


def write_select(sql: Dialect, job: Job) -> str:
    """One SELECT of the rules or the partners, with a CTE for each step."""
    script = _Script(sql, "")
    mined = _mine(script, job)
    if job.partners:
        rows = _partners(sql, mined, job.settings, job.partners)
    else:
        rules = parts_of(script, _rules(script, mined, job), _summary(sql, mined, job)).rules
        rows = view_select(sql, "rules", {"rules": rules}, job.reading.features)
    return sql.render("pipeline/script/select", steps=script.selects, rows=rows)


def write_script(sql: Dialect, job: Job, name: str) -> str:
    """Statements that store the rules or the partners under a name."""
    qualifiers, prefix = split_result_name(name)
    whole, written = (RELATED, RELATED) if job.partners else (RESULT, SCRIPTED)
    sql.check_name(max(whole.names(sql, prefix), key=len))
    script = _Script(sql, f"{prefix}_related" if job.partners else prefix)
    mined = _mine(script, job)
    if job.partners:
        best = script.store_select("related", _partners(sql, mined, job.settings, job.partners))
        parts = {"related": best.name}
    else:
        chosen = _rules(script, mined, job)
        unmeasured = parts_of(script, chosen, _summary(sql, mined, job))
        parts = with_improvement(script, chosen, unmeasured)[0]._asdict()
    result = written.definitions(sql, qualifiers, prefix, parts, job.reading.features)

    def qualified(name: str) -> str:
        return sql.identifier(*qualifiers, name)

    # By these a script knows our views, also those of an earlier format.
    columns = BY_VIEW | {"related": OF_PARTNERS, "summary": format_1.SUMMARY_COLUMNS}
    return sql.render(
        sql.macros.script_template,
        steps=script.selects,
        lines=mined.copy.name,
        names=whole.names(sql, prefix),
        prefix=prefix,
        qualifiers=qualifiers,
        schema=qualifiers[-1] if qualifiers else None,
        result=result.renamed(qualified),
        view_columns={qualified(view_name(prefix, view)): columns[view] for view in whole.views},
        has_rules=not job.partners,
        highlights=qualified(view_name(prefix, "highlights")),
        picks=qualified(table_name(prefix, "picks")),
        comment=OWNED,
        last_table=qualified(table_name(prefix, written.parts[-1])),
        last_view=qualified(view_name(prefix, written.views[-1])),
        distinct_items=mined.distinct_items,
        is_filled=written.is_filled,
        empty_source=EMPTY_SOURCE,
    )


def _mine(script: _Script, job: Job) -> _Mined:
    sql, settings = script.engine, job.settings
    assert settings.max_size
    copy = copy_unseen(script, job.source, job.reading)
    lines = with_features(script, unseen_lines(script, copy, job.source, job.reading))
    baskets = number_baskets(script, without_excluded(script, lines, settings))
    if lines.segments:
        thresholds = segments = segments_with_thresholds(script, baskets, settings)
    else:
        counted, segments = f"(select count(*) as baskets from {baskets.keys})", None
        thresholds = script.store_select("thresholds", with_thresholds(sql, counted, settings))
    n = Sql(f"(select {sql.macros.cast('coalesce(sum(baskets), 0)', 'bigint')} from {thresholds})")
    min_count = Sql(f"(select min(min_count) from {thresholds})")
    data = encode(script, baskets, min_count, segments)
    found = Itemsets(
        table=apriori.mine_unwatched(script, data, n, min_count, settings.max_size),
        min_count=settings.min_count or 1,
        dictionary=described(script, data.dictionary, lines),
        segments=segments,
        features=job.reading.features,
    )
    return _Mined(found, baskets, copy, n, min_count)


def _rules(script: _Script, mined: _Mined, job: Job) -> Selection:
    chosen = to_rules(script, mined.found, mined.n, job.settings)
    return Tallies.from_baskets(script, mined.baskets, job.settings.kind).with_all(chosen)


def _partners(sql: Dialect, mined: _Mined, settings: Settings, wanted: Wanted) -> str:
    pairs = bought_together(sql, mined.found, mined.n, settings, codes=None)
    return best_of(sql, pairs, mined.found, wanted)


def _summary(sql: Dialect, mined: _Mined, job: Job) -> Row:
    rows = f"(select count(*) from {mined.copy})"
    outcome = Outcome(
        algorithm="apriori",
        baskets=mined.n,
        min_count=mined.min_count,
        complete_from=mined.min_count,
        created_at=Sql(sql.macros.utc_now()),
        distinct_items=mined.distinct_items,
        rows_read=Sql(rows),
        rows_left_out=Sql(f"{rows} - (select coalesce(sum(lines), 0) from {mined.baskets.keys})"),
        notes=[],
        source_notes=[],
    )
    return summary_row(job.settings, mined.baskets.lines, outcome)
