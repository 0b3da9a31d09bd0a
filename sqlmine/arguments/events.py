"""How `after` and `sequences` read a source."""

from collections.abc import Mapping

from sqlmine.arguments.checks import check_keywords
from sqlmine.arguments.reading import Reading, ReadingArguments
from sqlmine.errors import UsageError, wrong_value
from sqlmine.runtime.messages import message

Time = str | Mapping[str, str] | None  # a column, or one name with its SQL


def event_reading(
    customer: str | None, time: Time, label: str | None, reading: ReadingArguments
) -> Reading:
    check_keywords(reading, ReadingArguments)
    if not isinstance(customer, str | None):
        raise wrong_value("customer", "the name of one column", customer)
    if not (isinstance(time, str | None) or (isinstance(time, Mapping) and len(time) == 1)):
        raise wrong_value("time", "the name of one column, or one name with its SQL", time)
    if reading.get("basket") or reading.get("layout") == "lines":
        raise UsageError(
            message(
                "An event is all the items of one `customer` at one `time`, so both are columns. "
                'Leave out `basket` and `layout="lines"`.'
            )
        )
    return Reading(**reading | {"basket": customer}, by=time, label=label, of_events=True)
