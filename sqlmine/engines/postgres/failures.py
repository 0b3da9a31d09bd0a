"""From psycopg's errors to sqlmine's."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
import pyarrow as pa
from psycopg import errors
from psycopg.pq import DiagnosticField

from sqlmine.errors import BadValue, DatabaseError
from sqlmine.runtime.masking import as_cause


class NotHere(DatabaseError):
    """A name cannot be one of this database's."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except errors.DependentObjectsStillExist as error:
        raise DatabaseError(
            f"Other objects depend on this result, so it cannot be dropped or change its columns: "
            f"{_said(error, DiagnosticField.MESSAGE_DETAIL)}. Drop those first, or choose another "
            "name."
        ) from error
    except psycopg.Error as error:
        text = _said(error, DiagnosticField.MESSAGE_PRIMARY)
        if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError) and (
            error.sqlstate is None or error.sqlstate.startswith(("08", "57P"))
        ):
            text = f"The connection to PostgreSQL failed: {text}"
        if isinstance(error, errors.ReadOnlySqlTransaction) or "create temporary" in text:
            text += ". This call needs a role and a server that allow temporary tables."
        if isinstance(error, errors.CharacterNotInRepertoire | errors.UntranslatableCharacter):
            text += ". Text must be valid in both UTF-8 and the database's encoding."
        if isinstance(
            error, errors.SyntaxError | errors.FeatureNotSupported | errors.UndefinedColumn
        ):
            raise NotHere(text) from as_cause(error)
        raise (BadValue if isinstance(error, psycopg.DataError) else DatabaseError)(
            text
        ) from as_cause(error)
    except pa.ArrowException as error:
        raise DatabaseError(
            f"Cannot move these values between Arrow and PostgreSQL. {error}"
        ) from error


def _said(error: psycopg.Error, field: DiagnosticField) -> str:
    """The server spoke UTF-8, though the failure has set the caller's encoding again."""
    text = error.pgresult.error_field(field) if error.pgresult else None
    return text.decode(errors="replace") if text else str(error).strip()
