"""What an analysis gives back."""

from collections.abc import Sequence
from typing import NamedTuple


class Answer(NamedTuple):
    select: str
    order: Sequence[str] = ()  # where the rows have a natural one, lowest first
