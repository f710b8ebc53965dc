"""A progress bar with the time left, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from sayso.cli.terminal import console
from sayso.schema import Progress


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Callable[[Progress], None] | None]:
    """Give the callback that moves the bar, or None when there is no terminal to draw it on."""
    if not shown or not sys.stderr.isatty():
        yield None
        return
    from rich import progress as rich

    columns = ("{task.description}", rich.BarColumn(), rich.TaskProgressColumn(), "{task.fields[left]}")
    with rich.Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None, left="")

        def show(progress: Progress) -> None:
            left = "" if progress.seconds_left is None else f"{timedelta(seconds=round(progress.seconds_left))} left"
            bar.update(task, description=progress.stage, total=1, completed=progress.done, left=left)

        yield show
