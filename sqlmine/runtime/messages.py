"""Text that names arguments, which Python spells as keywords and the command line as flags."""

import json
import re

_ARGUMENTS = re.compile(r"`([^`]*)`")
_FLAGS = {"con": "db"}


class Message(str):
    """Reads as Python's spelling."""

    with_flags: str


def message(template: str, /, **values: object) -> Message:
    """A format string in which arguments stand in backticks: "Pass `min_count={count}`."

    Only the template is respelled, so users' text must come in as one of the values.
    """
    text = Message(_ARGUMENTS.sub(r"\1", template).format(**values))
    text.with_flags = _ARGUMENTS.sub(_as_flags, template).format(
        **{
            name: with_flags(value) if isinstance(value, str | Exception) else value
            for name, value in values.items()
        }
    )
    return text


def argument(name: str) -> Message:
    """The name of one of sqlmine's arguments."""
    return message(f"`{name}`")


def keywords(**given: object) -> Message:
    """Arguments with their values, as a user would write them. A list repeats its flag."""

    def shown(value: object) -> str:
        return str(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)

    text = Message(", ".join(f"{name}={shown(value)}" for name, value in given.items()))
    text.with_flags = " ".join(
        _as_flag(f"{name}={shown(value)}")
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    )
    return text


def joined(separator: str, parts: list[str]) -> Message:
    text = Message(separator.join(parts))
    text.with_flags = separator.join(map(with_flags, parts))
    return text


def with_flags(said: str | Exception) -> str:
    """What a message or an error says, as the command line spells it."""
    text = said.args[0] if isinstance(said, Exception) and len(said.args) == 1 else said
    return text.with_flags if isinstance(text, Message) else str(said)


def _as_flags(arguments: re.Match[str]) -> str:
    return " ".join(map(_as_flag, arguments[1].split(", ")))


def _as_flag(keyword: str) -> str:
    name, _, value = keyword.partition("=")
    flag = _FLAGS.get(name, name).replace("_", "-")
    if value == "False":
        return f"--no-{flag}"
    return f"--{flag}" if value in ("", "True") else f"--{flag} {value}"
