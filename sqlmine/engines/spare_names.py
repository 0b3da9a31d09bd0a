"""Engines with no transactions write a result under spare names, and then switch to them."""

import re
import secrets
from collections.abc import Collection
from itertools import takewhile

from sqlmine.engines.base import OWNED, Engine, Objects, Schema


def spare_names(names: Collection[str]) -> dict[str, str]:
    ending = secrets.token_hex(4)
    return {name: f"{name}_{ending}" for name in names}


def objects_like(engine: Engine, schema: Schema, names: list[str]) -> Objects:
    """At least the objects of these names, and their spares."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return engine.objects(schema, "".join(letters[0] for letters in shared))


def spares_among(engine: Engine, objects: Objects, names: Collection[str]) -> list[str]:
    """Those that any run has made for these names, also one that was killed."""
    known = "|".join(re.escape(engine.known_as(name)) for name in names)
    is_spare = re.compile(f"({known})_[0-9a-f]{{8}}").fullmatch
    return [name for name, (_, comment) in objects.items() if comment == OWNED and is_spare(name)]
