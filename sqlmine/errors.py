"""What sqlmine raises. Each message gives the value at fault and the remedy."""

from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import Message, argument, joined, with_flags


class SqlmineError(Exception):
    """A run was refused or failed. Earlier results are as they were."""

    def __init__(self, text: str = "") -> None:
        said = Message(masked(text))
        said.with_flags = masked(with_flags(text))
        super().__init__(said)


class UsageError(SqlmineError, ValueError):
    """An argument is wrong, whatever the data holds."""


class TooManyResults(SqlmineError):
    """The run needs more itemsets or rules than `max_results`."""


class DatabaseError(SqlmineError):
    """The database rejected a statement."""


class BadValue(DatabaseError):
    """A value does not fit the type that it was cast to."""


class SqlmineWarning(UserWarning):
    """The result is right, but is probably not the one that was wanted."""


def listing(names: list[str]) -> str:
    return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if names[30:] else "")


def wrong_value(name: str, expected: str, value: object, remedy: str = "") -> UsageError:
    fault = joined(" ", [argument(name), f"is {expected}; got {value!r}."])
    return UsageError(joined(" ", [fault, remedy]) if remedy else fault)
