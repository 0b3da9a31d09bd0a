"""The `sqlmine` command. It mirrors the Python API, and has no logic of its own."""

import gc

from sqlmine.cli.commands import main

__all__ = ["main", "run"]


def run() -> None:
    # The imports live until the exit, and scanning them for garbage is a tenth of a small job.
    gc.freeze()
    try:
        main(prog_name="sqlmine")
    finally:
        gc.freeze()  # also those that came later, such as Numba, before Python's last collection
