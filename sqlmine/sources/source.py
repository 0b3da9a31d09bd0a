"""Any source, as rows and columns that SQL can read."""

import difflib
from dataclasses import dataclass, field

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError


@dataclass(frozen=True)
class Source:
    description: str
    relation: str
    columns: list[Column]
    # Whether every scan is cheap and gives the same rows. If not, the lines are stored first.
    rescannable: bool
    notes: list[str] = field(default_factory=list)

    def column(self, name: str) -> Column:
        """The column of that name, in any letter case."""
        for same in (str, lambda text: text.strip().casefold()):
            for column in self.columns:
                if same(column.name) == same(name):
                    return column
        near = difflib.get_close_matches(name, [column.name for column in self.columns], 1)
        hint = f' Did you mean "{near[0]}"?' if near else ""
        raise SqlmineError(
            f'{self.description} has no column "{name}". Its columns: {self.listing()}.{hint}'
        )

    def listing(self) -> str:
        names = [column.name for column in self.columns]
        return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if names[30:] else "")
