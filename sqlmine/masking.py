"""Keeps passwords and tokens out of all that sqlmine prints, stores or writes."""

import re

MASK = "***"

_PASSWORD = r"password|passwd|pwd"
_SECRET = (
    rf"{_PASSWORD}|_token|_secret|(?:access|account|api|private|secret)[_-]?key|accesssignature"
)
# Bare, or in any kind of quotes. Within a SQL string, single quotes come doubled.
_VALUE = r"""(?:''(?:\\''|[^'])+''|'(?:\\.|''|[^'])*'|\{[^}]*\}|"[^"]*"|[^\s;&'"]+)"""
_PATTERNS = (
    # In a URL, where a password that was not percent-encoded may hold a slash or an @.
    r"""(://[^\s:/@'"]*:)[^\s'"]+(?=@)""",
    # In a connection string, or as a function's named argument.
    rf"((?:{_SECRET})\s*(?::=|=>|=)\s*){_VALUE}",
    # In a URL's query. Elsewhere these words are likelier to be columns.
    r"""([?&;](?:x-[\w-]+-)?(?:token|secret|key|sig|signature|credential)=)[^\s;&'"]+""",
    # As the key of pgp_sym_decrypt, aes_decrypt and the like.
    r"(decrypt\w*\((?:[^()']|\([^()]*\))*)'(?:''|[^'])*'",
)


def masked(text: str) -> str:
    for pattern in _PATTERNS:
        text = re.sub(pattern, rf"\1{MASK}", text, flags=re.IGNORECASE)
    return text


def is_masked(text: str | None) -> bool:
    """Whether a secret was taken out of this text, so that it no longer runs."""
    return re.search(rf"[:=>,]\s*{re.escape(MASK)}", text or "") is not None


def as_cause(error: BaseException) -> BaseException | None:
    """An error to chain, unless a traceback would then show a secret."""
    return error if masked(str(error)) == str(error) else None
