"""A progress bar on a terminal, and a line now and then in a log."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sayso.cli.terminal import console, notice
from sayso.schema import Progress

_SECONDS_BETWEEN_LINES = 60


def time_left(progress: Progress) -> str:
    if progress.seconds_left is None:
        return ""
    if progress.seconds_left < 55:
        return f"about {5 * math.ceil(progress.seconds_left / 5 + 0.01)} s left"
    return f"about {round(progress.seconds_left / 60)} min left"


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Callable[[Progress], None] | None]:
    if not (shown and sys.stderr.isatty()):
        yield _progress_lines() if shown else None
        return
    from rich import progress as bars

    columns = "{task.description}", bars.BarColumn(), bars.TaskProgressColumn(), "{task.fields[left]}"
    with bars.Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as display:
        bar = display.add_task("Preparing", total=None, left="")
        yield lambda now: display.update(bar, description=now.stage, total=1, completed=now.done, left=time_left(now))


def _progress_lines() -> Callable[[Progress], None]:
    due = 0.0

    def show(progress: Progress) -> None:
        nonlocal due
        if progress.seconds_left is not None and time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            notice(f"{progress.stage}: {progress.done:.0%}, {time_left(progress)}")

    return show
