"""What sqlmine raises. Each message gives the value at fault and the remedy."""


class SqlmineError(Exception):
    """A run was refused or failed. Earlier results are as they were."""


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
