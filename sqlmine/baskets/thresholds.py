"""From `min_support` and `min_count` to a number of baskets. sql/baskets/thresholds.sql rounds."""

from collections.abc import Sequence

import duckdb

from sqlmine.arguments.settings import Settings
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.workspace import Workspace

# With no threshold and no top_k, a rule needs 1% of the baskets, but within these bounds.
_DEFAULT_SUPPORT, _LEAST_DEFAULT_COUNT, _MOST_DEFAULT_COUNT = 0.01, 2, 10


def with_thresholds(sql: Dialect, counted: str, settings: Settings) -> str:
    """A SELECT that adds `min_count` to each row of a relation that has `baskets`."""
    support, least, most = settings.min_support, settings.min_count or 1, None
    if settings.is_default_search:
        support, least = _DEFAULT_SUPPORT, _LEAST_DEFAULT_COUNT
        most = _MOST_DEFAULT_COUNT if settings.rules else least
    return sql.render(
        "baskets/thresholds",
        counted=counted,
        support=support and sql.literal(float(support)),
        least_count=least,
        most_count=most,
    )


def threshold(work: Workspace, baskets: int, settings: Settings) -> int:
    """The smallest count that is frequent among so many baskets."""
    if settings.min_support is None and not settings.is_default_search:
        return int(settings.min_count or 1)
    counted = f"(select {baskets} as baskets)"
    if not work.engine.runs_python:
        return int(
            work.engine.rows(with_thresholds(work.engine, counted, settings))[0]["min_count"]
        )
    with duckdb.connect() as here:  # it is only arithmetic, and not worth a trip to a cluster
        [(_, count)] = here.sql(with_thresholds(Dialect("duckdb"), counted, settings)).fetchall()
    return int(count)


def thresholds_of_supports(
    work: Workspace, baskets: int, supports: Sequence[float]
) -> dict[float, int]:
    sql = work.engine
    counted = (
        f"(select {baskets} as baskets, {sql.macros.explode(sql.literal(supports))} as support)"
    )
    rows = work.rows(
        "baskets/thresholds", counted=counted, support="support", least_count=1, most_count=None
    )
    return {row["support"]: row["min_count"] for row in rows}
