"""Spark's errors as sqlmine's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine.errors import DatabaseError
from sqlmine.runtime.masking import as_cause, masked
from sqlmine.runtime.messages import message

_PACKAGES = ("pyspark", "py4j", "grpc")  # a client of Spark Connect may lack py4j


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if type(error).__module__.partition(".")[0] not in _PACKAGES:
            raise
        text = masked(str(error))
        if missing := re.search(r"No module named '(\w+)", text):
            raise DatabaseError(
                message(
                    "The executors' Python has no module {module}. Install sqlmine there, point "
                    'PYSPARK_PYTHON at it, or pass `algorithm="apriori"`, which needs only SQL.',
                    module=missing[1],
                )
            ) from error
        # What follows the message is our SQL, its plan or a Java stack.
        raise DatabaseError(re.split(r";\n|\n+== SQL|\n\tat ", text.strip())[0]) from as_cause(
            error
        )
