"""Frequent itemsets and association rules, mined where the data is and read as SQL views."""

from sqlmine.api.handle import Handle
from sqlmine.api.mining import mine
from sqlmine.api.opening import list_results, open
from sqlmine.api.partners import Related, open_related, related
from sqlmine.api.profiling import Profile, profile
from sqlmine.api.result import Result
from sqlmine.api.scripts import to_sql
from sqlmine.errors import SqlmineError, SqlmineWarning, TooManyResults, UsageError

__version__ = "0.1.0"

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
