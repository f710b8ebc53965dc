"""What a worker's or a job's process does first."""

import multiprocessing
import os
import signal
import threading


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    # Not by reading standard input: on Windows, a pending read there makes the import of NumPy hang.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
