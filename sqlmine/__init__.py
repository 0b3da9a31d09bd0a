"""Frequent itemsets and association rules, mined where the data is and read as SQL views."""

from sqlmine.errors import SqlmineError, SqlmineWarning, TooManyResults, UsageError
from sqlmine.mining import mine
from sqlmine.partners import Related, open_related, related
from sqlmine.profiling import Profile, profile
from sqlmine.results.handle import Handle
from sqlmine.results.opening import list_results, open
from sqlmine.results.result import Result
from sqlmine.script import to_sql

__all__ = [
    "Handle",
    "Profile",
    "Related",
    "Result",
    "SqlmineError",
    "SqlmineWarning",
    "TooManyResults",
    "UsageError",
    "list_results",
    "mine",
    "open",
    "open_related",
    "profile",
    "related",
    "to_sql",
]
