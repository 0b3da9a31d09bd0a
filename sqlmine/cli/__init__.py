"""The `sqlmine` command. It mirrors the Python API, and has no logic of its own."""

from sqlmine.cli.commands import main

__all__ = ["main"]
