"""`target`: the rules explain one attribute. A row that lacks it says neither yes nor no."""

from dataclasses import replace

from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.features.setting_aside import without_baskets
from sqlmine.runtime.messages import message
from sqlmine.sources.lines import Lines

_MOST_OUTCOMES = 1000


def with_known_outcome(work: Workspace, lines: Lines, target: str) -> Lines:
    prefix = f"{target}="
    found = work.rows("features/target/outcomes", lines=lines, prefix=prefix, most=_MOST_OUTCOMES)
    if not found or len(found) > _MOST_OUTCOMES:
        raise SqlmineError(
            message(
                '"{target}" has {values} in {source}. Name another column as `target`.',
                target=target,
                values=f"more than {_MOST_OUTCOMES:,} values" if found else "no value",
                source=lines.description,
            )
        )
    outcomes = [row["item"] for row in found]
    unknown = work.store("features/target/unknown", lines=lines, outcomes=outcomes)
    return replace(without_baskets(work, lines, unknown, f'with no "{target}"'), outcomes=outcomes)


def asking_for_target(lines: Lines, settings: Settings) -> Settings:
    """The consequents are the target's values, or those of them that the caller names."""
    if not lines.outcomes:
        return settings
    for item in set(settings.consequent or ()) - set(lines.outcomes):
        raise SqlmineError(
            message(
                "With `target`, a consequent is one of {outcomes}; got {item!r}.",
                outcomes=listing(list(lines.outcomes)),
                item=item,
            )
        )
    return replace(settings, consequent=settings.consequent or lines.outcomes)
