"""Tells a waiting person which step a run has reached."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

lazy from rich.console import Console

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 1.0


class Progress:
    """A spinner on a terminal; elsewhere a line for each step."""

    def __init__(self, wanted: bool | None) -> None:
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._shown = on_terminal or "ipykernel" in sys.modules if wanted is None else wanted
        self._spinner: Status | None = None
        self._prefix = self._step = ""
        self._started = self._printed = time.monotonic()
        # Lines stay on the screen, so a quick run prints none unless they were asked for.
        self._quiet_until = self._started + (0 if wanted else _QUIET_SECONDS)
        if self._shown and on_terminal:
            self._spinner = Console(stderr=True).status("Starting")
            self._spinner.start()

    @contextmanager
    def within(self, stage: str) -> Iterator[None]:
        """A block whose steps are shown as those of a stage, such as one of several parts."""
        outer, self._prefix = self._prefix, f"{self._prefix}{stage}. "
        try:
            yield
        finally:
            self._prefix = outer

    def show(self, step: str, counts: str = "") -> None:
        if not self._shown:
            return
        step = self._prefix + step
        text = f"{step}: {counts}" if counts else step
        now = time.monotonic()
        if self._spinner:
            self._spinner.update(text)
        elif now >= self._quiet_until and (step != self._step or now - self._printed > 2):
            print(f"[{now - self._started:6.1f} s] {text}", file=sys.stderr, flush=True)
            self._step, self._printed = step, now

    def close(self) -> None:
        if self._spinner:
            self._spinner.stop()
