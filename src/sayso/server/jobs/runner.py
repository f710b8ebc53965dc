"""The thread of a server that claims jobs, spawns a child for each, and keeps their leases."""

import logging
import multiprocessing
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from filelock import BaseFileLock, FileLock, Timeout

from sayso.server.errors import FULL_DISK
from sayso.server.jobs import queue
from sayso.server.jobs.kinds import KINDS
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.jobs.process import main

log = logging.getLogger("sayso.jobs")

MAX_OTHER_JOBS = 2  # at once in one server, beside a training
TICK_SECONDS = 0.5
CHORE_SECONDS = 3600


@dataclass
class _Child:
    job: Job
    process: BaseProcess
    renewed: float = field(default_factory=time.monotonic)


class Runner(threading.Thread):
    def __init__(self, chore: Callable[[], None]) -> None:
        super().__init__(name="jobs", daemon=True)
        self._chore = chore
        self._next_chore = 0.0
        self._machine = socket.gethostname()
        self._id = uuid.uuid4().hex
        self._children: list[_Child] = []
        self._stopping = False
        self._trust_leases_from = 0.0
        # The system frees a lock when its process dies, which tells a neighbour sooner than a lease does.
        self._alive = _lock(f"runner-{self._id}")
        self._alive.acquire()
        self._training_turn = _lock(f"training-{self._machine}")

    def run(self) -> None:
        while not self._stopping:
            queue.work_waiting.clear()
            self._guarded(self._tick)
            queue.work_waiting.wait(TICK_SECONDS)
        self._guarded(self._hand_back)
        self._alive.release()

    def stop(self) -> None:
        """Running jobs go back to the queue, for another server or the next start."""
        self._stopping = True
        queue.work_waiting.set()
        self.join()

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            close_old_connections()
            step()
        except Exception:
            # The database may be restarting, or the disk full. The next tick tries again.
            log.exception("cannot attend to the jobs")
            # Other servers could not renew their leases either, so they get the time to do it.
            self._trust_leases_from = time.monotonic() + settings.LEASE_SECONDS

    def _tick(self) -> None:
        for child in list(self._children):
            self._watch(child)
        for job in Job.objects.filter(status__in=queue.ACTIVE, kind__in=KINDS).order_by("id"):
            if job.status == JobStatus.QUEUED:
                self._start(job)
            elif self._is_unstarted(job) and job.attempts <= queue.MAX_ATTEMPTS:
                queue.release(job)
            elif self._is_abandoned(job):
                queue.recover(job, "The server stopped while this ran. Start it again.")
        if not any(KINDS[child.job.kind].trains for child in self._children):
            self._training_turn.release(force=True)
        if time.monotonic() > self._next_chore:
            self._next_chore = time.monotonic() + CHORE_SECONDS
            self._chore()

    def _watch(self, child: _Child) -> None:
        status = child.process.exitcode
        if not queue.held(child.job).exists():
            self._forget(child)
        elif status is not None:
            cause = f"Its process ended with status {status}, perhaps for lack of memory."
            queue.recover(child.job, FULL_DISK if status == queue.NO_ROOM else f"{cause} Start it again.")
            self._forget(child)
        elif time.monotonic() - child.renewed > settings.LEASE_SECONDS / 4:
            queue.renew(child.job)
            child.renewed = time.monotonic()

    def _forget(self, child: _Child) -> None:
        child.process.kill()
        child.process.join()
        self._children.remove(child)
        log.info("job ended", extra={"fields": {"job": child.job.pk, "kind": child.job.kind}})

    def _has_room(self, job: Job) -> bool:
        trains = KINDS[job.kind].trains
        alike = sum(KINDS[child.job.kind].trains == trains for child in self._children)
        return not alike and _take(self._training_turn) if trains else alike < MAX_OTHER_JOBS

    def _start(self, job: Job) -> None:
        if not self._has_room(job) or not queue.claim(job, f"{self._machine}/{self._id}/{uuid.uuid4().hex}"):
            return
        # A file in the folder that the server was started in must not pass for a module.
        os.environ["PYTHONSAFEPATH"] = "1"
        process = multiprocessing.get_context("spawn").Process(target=main, args=(job.pk, job.holder))
        process.start()
        self._children.append(_Child(job, process))
        log.info("job started", extra={"fields": {"job": job.pk, "kind": job.kind, "pid": process.pid}})

    def _is_unstarted(self, job: Job) -> bool:
        """Claimed by this server, which lost its connection to the database before it could start the child."""
        return job.holder.split("/")[1] == self._id and all(child.job.holder != job.holder for child in self._children)

    def _is_abandoned(self, job: Job) -> bool:
        machine, runner, _ = job.holder.split("/")
        if runner == self._id:
            return self._is_unstarted(job)
        if machine == self._machine and _take(lock := _lock(f"runner-{runner}")):
            lock.release()
            return True
        return job.lease_until < timezone.now() and time.monotonic() > self._trust_leases_from

    def _hand_back(self) -> None:
        for child in list(self._children):
            self._forget(child)
            queue.release(child.job)


def _lock(name: str) -> BaseFileLock:
    return FileLock(settings.HOME / "locks" / name, thread_local=False)


def _take(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
