"""to_sql(): the steps of a run, written out for a database to take without Python."""

from dataclasses import replace

from sqlmine.algorithms import Itemsets
from sqlmine.apriori import Levels
from sqlmine.dialect import DIALECTS, Dialect
from sqlmine.engines.base import OWNED, Column, Row
from sqlmine.errors import UsageError
from sqlmine.masking import masked
from sqlmine.messages import message
from sqlmine.progress import Progress
from sqlmine.quoting import Sql, as_query, split_name
from sqlmine.results.parts import stored_parts, with_improvement
from sqlmine.results.stored import EMPTY_SOURCE, RESULT, split_result_name, table_name
from sqlmine.results.summary import as_asked
from sqlmine.rules.growing import RuleFinder, Sides
from sqlmine.rules.index import FIRST_SEED, Index
from sqlmine.selection.choosing import Selection
from sqlmine.selection.constraints import without_excluded
from sqlmine.settings import MIN_CONFIDENCE, Items, Settings, check_choice
from sqlmine.sources.layouts import Keys
from sqlmine.sources.lines import Address, Lines, stabilized
from sqlmine.sources.reading import Reading
from sqlmine.workspace import Steps, Table

MAX_SIZE = 12


def to_sql(
    source: str,
    *,
    basket: str | list[str],
    item: str,
    max_size: int,
    dialect: str = "duckdb",
    where: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    min_lift: float | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    exclude: Items = None,
    name: str = "mined",
    select: bool = False,
) -> str:
    """A script that mines a table of order lines and stores the result under `name`.

    With `select`, a single SELECT of the rules. Either counts the baskets when it runs.
    """
    reading, settings = Reading.pick(locals()), Settings.pick(locals())
    _check(source, reading, settings, dialect, select)
    qualifiers, prefix = split_result_name(name)
    script = _Script(Dialect(dialect), prefix)
    script.engine.check_name(max(RESULT.names(prefix), key=len))
    chosen, summary = _mine(script, _lines(script, source, reading, settings), settings)
    sql = script.engine
    if select:
        rules = sql.render("results/rules", rules=chosen.rules, features=reading.features)
        return sql.render("script/select", steps=script.tables, rules=rules) + "\n"

    def qualified(name: str) -> str:
        return sql.identifier(*qualifiers, name)

    parts = stored_parts(script, chosen, summary)
    parts["rules"] = with_improvement(script, chosen, parts["rules"]).relation
    refer = sql.identifier if dialect == "duckdb" else qualified
    tables, views = (
        {qualified(name): select for name, select in selects.items()}
        for selects in RESULT.definitions(sql, prefix, parts, reading.features, refer)
    )
    text = sql.render(
        "script/script",
        dialect=dialect,
        steps=script.tables,
        lines=script.lines,
        run=qualified(table_name(prefix, "run")),
        distinct_items=summary["distinct_items"],
        is_filled=RESULT.is_filled,
        empty_source=EMPTY_SOURCE,
        names=RESULT.names(prefix),
        prefix=prefix,
        schema=qualifiers[-1] if qualifiers else None,
        qualifiers=qualifiers,
        tables=tables,
        views=views,
        existing=[],
        unchecked=True,
        comment=OWNED,
    )
    return text + "\n"


def _check(source: str, reading: Reading, settings: Settings, dialect: str, select: bool) -> None:
    check_choice("dialect", dialect, DIALECTS)
    if not (isinstance(source, str) and source.strip()):
        raise UsageError(f"source is a table's name or a SELECT; got {type(source).__name__}.")
    if not (reading.basket and reading.item):
        raise UsageError("SQL is written without a look at the table, so name basket and item.")
    if not settings.has_threshold:
        raise UsageError(
            message("A script cannot search for a threshold. Pass `min_support` or `min_count`.")
        )
    if not settings.max_size or not 2 <= settings.max_size <= MAX_SIZE:
        raise UsageError(
            message(
                "`max_size` is from 2 to {most}, as each size is a step of the script; got {size}.",
                most=MAX_SIZE,
                size=settings.max_size,
            )
        )
    if select and dialect == "spark":
        raise UsageError(
            message(
                "`select=True` is not for Spark, which would compute each level again for every "
                "later one. Leave it out for a script."
            )
        )


class _Script(Steps):
    def __init__(self, dialect: Dialect, prefix: str) -> None:
        self.engine, self.progress = dialect, Progress(False)
        self.tables: dict[str, str] = {}
        self.lines = ""  # the table that holds the copy of the source
        # Only in Spark can other sessions see the tables of the steps.
        self._prefix = f"sqlmine_{prefix}_" if dialect.dialect == "spark" else "sqlmine_"

    def store_select(self, label: str, select: str) -> Table:
        name = f"{self._prefix}{len(self.tables) + 1}_{label}"
        self.tables[name] = select
        return Table(name, rows=0)

    def drop(self, *tables: Table | str) -> None:
        """The script drops them all at its end."""


def _lines(script: _Script, source: str, reading: Reading, settings: Settings) -> Lines:
    sql, query = script.engine, as_query(source)
    rows = f"(\n{query}\n)" if query else sql.identifier(*split_name(source))
    if reading.where:
        rows = sql.subquery(
            "sources/where", rows=rows, where=reading.where, position=None, in_database=True
        )
    *basket, item = (Column(name, "", "") for name in reading.named_columns)
    keys = Keys([], basket)
    lines = Lines(
        relation=sql.subquery("sources/long", rows=rows, keys=keys, item=item, details={}),
        keys=keys.names,
        integer_key=False,
        item=item,
        description=masked(query or source),
        reading=replace(reading, layout="long"),
        notes=[],
        stable=False,
        reread=Address(source),
    )
    copied = stabilized(script, lines)
    script.lines = copied.relation
    return without_excluded(script, copied, settings)


def _mine(script: _Script, lines: Lines, settings: Settings) -> tuple[Selection, Row]:
    sql, sides = script.engine, Sides(None, None)
    assert settings.max_size
    keys = script.store("baskets/keys", lines=lines, numbered=True)
    counted = f"(select count(*) as baskets from {keys})"
    totals = script.store("baskets/thresholds", counted=counted, settings=settings)
    baskets, min_count = (Sql(f"(select {n} from {totals})") for n in ("baskets", "min_count"))
    grouped = sql.subquery("baskets/item_rows", lines=lines)
    item_rows = script.store("script/checked_items", item_rows=grouped, lines=script.lines)
    dictionary = script.store(
        "baskets/dictionary", item_rows=item_rows, kind="", min_count=min_count, segments=None
    )
    numbered = sql.subquery("baskets/numbered", lines=lines, keys=keys)
    pairs = sql.subquery(
        "baskets/pairs", baskets=numbered, dictionary=dictionary, number="rank", segmented=False
    )
    table = Levels(script, dictionary, baskets, min_count, settings.max_size).mine(pairs)

    found = Itemsets(table, settings.min_count or 1, dictionary)
    itemsets = sql.subquery("selection/kept", found=found, max_size=None, sides=sides)
    unchecked = script.store(
        "rules/ids", itemsets=itemsets, seed=FIRST_SEED, features=found.features
    )
    index = Index(
        script.store("script/checked_ids", ids=unchecked),
        FIRST_SEED,
        settings.max_size,
        found.features,
    )
    rules = RuleFinder(index, dictionary, baskets, settings, sides).find_unwatched(script).relation
    chosen = Selection(found, baskets, index.ids.name, True, None, [], rules, index)
    counted = f"(select count(*) from {script.lines})"
    return chosen, {
        **as_asked(settings, lines),
        "algorithm": "apriori",
        "baskets": baskets,
        "min_count": min_count,
        "complete_from": min_count,
        "created_at": Sql(sql.macro("utc_now")),
        "distinct_items": Sql(f"(select count(*) from {item_rows})"),
        "rows_read": Sql(counted),
        "rows_left_out": Sql(f"{counted} - (select coalesce(sum(lines), 0) from {keys})"),
        "notes": [],
        "source_notes": [],
    }
