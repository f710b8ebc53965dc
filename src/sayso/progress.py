"""One progress figure, and the time left, for a job of several steps."""

import time
from collections.abc import Callable

from sayso.schema import Progress

_SECONDS_BETWEEN_REPORTS = 0.2

# Called with the share of a step that is done.
ProgressCallback = Callable[[float], None]


class ProgressTracker:
    def __init__(self, total_work: float, progress: Callable[[Progress], None] | None) -> None:
        self._total, self._progress = total_work, progress
        self._assigned = 0.0
        self._started = time.monotonic()
        self._reported = 0.0

    def step(self, stage: str, work: float) -> ProgressCallback:
        """Start the next step, and give it a way to say how far it is."""
        before = self._assigned
        self._assigned += work

        def report(share: float) -> None:
            now = time.monotonic()
            if self._progress and (share == 0 or now - self._reported > _SECONDS_BETWEEN_REPORTS):
                self._reported = now
                done = min(1.0, (before + share * work) / self._total)
                spent = now - self._started
                self._progress(Progress(stage, done, spent * (1 - done) / done if done > 0.01 and spent > 5 else None))

        report(0)
        return report
