"""The pages served from this process, where a job finds its libraries and models loaded."""

import threading
from contextlib import contextmanager

from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.db import connection
from django.test.testcases import QuietWSGIRequestHandler

from sayso.server.accounts import keys
from sayso.server.jobs import queue
from tests.server.conftest import Server, run_queued_jobs


class Workspace(Server):
    """One thread does its jobs. While `may_work` is clear, a job that has been claimed waits."""

    def __init__(self, url):
        self.url, self.key = url, keys.create_key(None)[1]
        self.may_work, self._is_stopping = threading.Event(), False
        self.may_work.set()
        self._jobs = threading.Thread(target=self._work)
        self._jobs.start()

    def _work(self):
        while not self._is_stopping:
            queue.work_waiting.wait()
            queue.work_waiting.clear()
            run_queued_jobs(self.may_work.wait)
        connection.close()

    def stop(self):
        self._is_stopping = True
        self.may_work.set()
        queue.work_waiting.set()
        self._jobs.join()


class _Handler(QuietWSGIRequestHandler):
    disable_nagle_algorithm = True


@contextmanager
def served():
    """Gives the address."""
    with ThreadedWSGIServer(("127.0.0.1", 0), _Handler) as server:
        server.set_app(WSGIHandler())
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
