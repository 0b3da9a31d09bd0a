"""Frequent itemsets and association rules, mined where the data is and read as SQL views."""

from sqlmine.api.evaluation import Evaluation
from sqlmine.api.follow_ups import After, after, open_after
from sqlmine.api.handle import Handle
from sqlmine.api.mining import mine
from sqlmine.api.opening import list_results, open
from sqlmine.api.partners import Related, open_related, related
from sqlmine.api.profiling import Profile, profile
from sqlmine.api.result import Result
from sqlmine.api.scripts import to_sql
from sqlmine.api.sequences import Sequences, open_sequences, sequences
from sqlmine.errors import SqlmineError, SqlmineWarning, TooManyResults, UsageError

__version__ = "0.2.0"

__all__ = [
    "After",
    "Evaluation",
    "Handle",
    "Profile",
    "Related",
    "Result",
    "Sequences",
    "SqlmineError",
    "SqlmineWarning",
    "TooManyResults",
    "UsageError",
    "after",
    "list_results",
    "mine",
    "open",
    "open_after",
    "open_related",
    "open_sequences",
    "profile",
    "related",
    "sequences",
    "to_sql",
]
