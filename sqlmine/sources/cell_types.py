"""Reads a text column as numbers or dates, where every cell of it spells one."""

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.workspace import Workspace

NUMBERS = ("integer", "point", "comma")
DATES = ("year_first", "day_first", "month_first")


def typed_cells(
    work: Workspace, rows: str, columns: list[Column], separator: str, where: str | None = None
) -> dict[str, str]:
    """The spelling of each column that has one. Dates are only looked for for a condition."""
    typed = {}
    for column in columns:
        # A condition that parses the text itself has settled the question.
        parsed = where is None or "strptime" in where.lower()
        spellings = NUMBERS if parsed else NUMBERS + DATES
        row = work.row("sources/spellings", rows=rows, column=column, spellings=spellings)
        fitting = [spelling for spelling in spellings if row[spelling]]
        if not fitting:
            continue
        typed[column.name] = fitting[0]
        if fitting[:2] == ["day_first", "month_first"] and row["two_dates"]:
            raise SqlmineError(
                f'The dates of "{column.name}", such as {row["two_dates"]}, can be day first or '
                f"month first. Say which in where: strptime(\"{column.name}\", '%d/%m/%Y')."
            )
        # 1.234 is a fraction in a file with commas between its cells, and 1,234 with semicolons.
        if fitting[:2] == ["point", "comma"] and row["two_numbers"]:
            marks = {"." if separator != ";" else ","}
            if not marks & set(row["two_numbers"]):
                raise SqlmineError(
                    f'The numbers of "{column.name}", such as {row["two_numbers"]}, can be '
                    "fractions or thousands. Save the file without thousands separators."
                )
            typed[column.name] = "comma" if separator == ";" else "point"
    return typed
