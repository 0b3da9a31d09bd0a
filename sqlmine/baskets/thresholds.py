"""From `min_support` and `min_count` to a number of baskets. sql/baskets/thresholds.sql rounds."""

from collections.abc import Sequence

from sqlmine.arguments.settings import Settings
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.workspace import Workspace


def with_thresholds(sql: Dialect, counted: str, settings: Settings) -> str:
    """A SELECT that adds `min_count` to each row of a relation that has `baskets`."""
    return sql.render(
        "baskets/thresholds",
        counted=counted,
        support=settings.min_support and sql.literal(float(settings.min_support)),
        least_count=settings.min_count or 1,
    )


def threshold(work: Workspace, baskets: int, settings: Settings) -> int:
    """The smallest count that is frequent among so many baskets."""
    if settings.min_support is None:
        return int(settings.min_count or 1)
    select = with_thresholds(work.engine, f"(select {baskets} as baskets)", settings)
    return int(work.engine.rows(select)[0]["min_count"])


def thresholds_of_supports(
    work: Workspace, baskets: int, supports: Sequence[float]
) -> dict[float, int]:
    sql = work.engine
    counted = (
        f"(select {baskets} as baskets, {sql.macros.explode(sql.literal(supports))} as support)"
    )
    rows = work.rows("baskets/thresholds", counted=counted, support="support", least_count=1)
    return {row["support"]: row["min_count"] for row in rows}
