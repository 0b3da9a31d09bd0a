"""Keeps passwords and tokens out of all that sqlmine prints, stores or writes."""

import re

MASK = "***"

_PASSWORD = r"password|passwd|pwd"
_KEY = r"token|secret|signature|credential|(?:access|account|api|private|secret)[_-]?key"
_STRING = r"'(?:\\.|''|[^'])*'"
# Each has what stays as its first group. Within a SQL string, single quotes come doubled.
_PATTERNS = (
    # In a URL, where a password that was not percent-encoded may hold a slash or an @.
    r"""(://[^\s:/@'"]*:)[^\s'"]+(?=@)""",
    # In a connection string: joined on, in any kind of quotes, or bare up to the next setting.
    rf"((?:{_PASSWORD})\s*=\s*'\s*(?:\|\||,)\s*){_STRING}",
    rf"((?:{_PASSWORD})\s*(?::=|=>|=)\s*)(?!'\s*(?:\|\||,))"
    rf"""(?:''(?:\\''|[^'])+''|{_STRING}|\{{[^}}]*\}}|"[^"]*"|(?:(?![;&]\w+=)[^\s'"])+)""",
    # In a URL's query or among a connection's settings. Elsewhere these words are columns.
    rf"""([?&;](?:[\w-]*(?:{_KEY})|sig)=)[^\s;&'"]+""",
    # As a function's named argument.
    rf"((?:{_KEY})\s*(?::=|=>)\s*){_STRING}",
)
# The string that follows the data in a call of pgp_sym_decrypt, aes_decrypt, hmac and the like.
_KEYED_CALL = re.compile(r"(?:crypt\w*|hmac)\s*\(", re.IGNORECASE)
_TOKEN = re.compile(rf"{_STRING}|[(),]")


def masked(text: str) -> str:
    for pattern in _PATTERNS:
        text = re.sub(pattern, rf"\1{MASK}", text, flags=re.IGNORECASE)
    for call in reversed(list(_KEYED_CALL.finditer(text))):
        text = _without_key(text, call.end())
    return text


def _without_key(text: str, start: int) -> str:
    """Mask the first string in the second argument of the call whose arguments begin at `start`."""
    depth, argument = 0, 1
    for token in _TOKEN.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        argument += token[0] == "," and depth == 0
        if depth < 0 or argument > 2:
            break
        if argument == 2 and token[0].startswith("'"):
            return text[: token.start()] + MASK + text[token.end() :]
    return text


def is_masked(text: str | None) -> bool:
    """Whether a secret was taken out of this text, so that it no longer runs."""
    return re.search(rf"[:=>,|(]\s*{re.escape(MASK)}", text or "") is not None


def as_cause(error: BaseException) -> BaseException | None:
    """An error to chain, unless a traceback would then show a secret."""
    return error if masked(str(error)) == str(error) else None
