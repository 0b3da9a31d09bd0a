"""The first steps of `after` and `sequences`: from a source to the lines of customers' events."""

from fractions import Fraction

from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.arguments.spans import Span
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.pipeline.mining import read_with_features
from sqlmine.runtime.messages import argument, message
from sqlmine.sources.lines import Lines

NO_EVENTS = "The source has no line with a customer, a time and an item."
_A_NUMBER = "a number too. If they stand for dates, as 20260131 does, convert them first"
_LONGEST = 2**62  # ticks, which can be added to any time without an overflow


def read_events(
    work: Workspace, source: object, reading: Reading, settings: Settings, span: Span | None
) -> tuple[Lines, Settings, Fraction | None]:
    """The lines, the settings with their items spelled as there, and the span in ticks."""
    lines, settings = read_with_features(work, source, reading, settings)
    clock = lines.clock
    assert clock
    if span and span.is_duration != clock.has_dates:
        raise SqlmineError(
            message(
                '"{title}" holds {kind}, so {name} is {wanted}.',
                title=clock.title,
                kind="dates" if clock.has_dates else "numbers",
                name=argument(span.argument),
                wanted='a length of time, such as "14d"' if clock.has_dates else _A_NUMBER,
            )
        )
    return lines, settings, span and min(span.amount * clock.ticks_per_unit, Fraction(_LONGEST))
