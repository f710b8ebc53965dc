"""The threads of a server that start checks and retraining, and send alerts.

What is due is read from the database each time, so a restart loses nothing, and several servers can share the work.
"""

import logging
import threading
from collections.abc import Callable

from django.db import close_old_connections

from sayso.errors import SaysoError
from sayso.server.weekly import checks, retraining
from sayso.server.weekly.models import Routine
from sayso.server.weekly.webhook import deliveries
from sayso.server.workspace.projects import projects

log = logging.getLogger("sayso.routine")

TICK_SECONDS = 1.0
_SENDERS = 2  # so that one slow receiver does not hold up the other projects' alerts


class Clock:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._counted: dict[int, tuple[object, ...]] = {}
        steps = [self.start_due_jobs, *[deliveries.send_next] * _SENDERS]
        self._threads = [
            threading.Thread(target=self._repeat, args=[one], name="routine", daemon=True) for one in steps
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Waits for a delivery that has begun, or it would be sent again."""
        self._stopping.set()
        for thread in self._threads:
            thread.join(deliveries.PATIENCE_SECONDS)

    def start_due_jobs(self) -> None:
        for proposal in retraining.uncompared():
            retraining.start_comparing(proposal)
        for routine in Routine.objects.select_related("project").defer("project__terms", "project__columns"):
            try:
                self._attend_to(routine)
            except SaysoError as error:
                log.warning("cannot start a job", extra={"fields": {"project": routine.pk, "code": error.code}})

    def _attend_to(self, routine: Routine) -> None:
        project = routine.project
        if routine.watch and checks.is_due(project):
            with projects.locked(project):
                if checks.is_due(project):  # another server may have been first
                    checks.start(project)
        if routine.retrain_after is None:
            return
        # Counting labels reads the log, so it waits until something has changed.
        state = (project.revision, routine.retrain_after, project.versions.filter(finished=None).exists())
        if self._counted.get(project.pk) != state and retraining.is_due(routine):
            with projects.locked(project):
                if retraining.is_due(routine):
                    retraining.start(routine)
        self._counted[project.pk] = state

    def _repeat(self, step: Callable[[], bool | None]) -> None:
        has_more = None
        while not self._stopping.wait(0 if has_more else TICK_SECONDS):
            try:
                close_old_connections()
                has_more = step()
            except Exception:
                has_more = None
                log.exception("cannot attend to the routine")  # the database may be away: the next tick tries again
