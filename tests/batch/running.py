"""Runs of a model over a file, here or in a process that meets with an accident."""

import os
import resource
import signal
import time

from sayso.batch import batches, local
from sayso.batch.files import Files
from sayso.batch.labelling import Request
from sayso.batch.predicting import Run
from sayso.tables.options import NO_OPTIONS


def predict_file(model, source, out, options=NO_OPTIONS, scores=False, review_below=None, **more):
    flags = {name: more.pop(name, False) for name in ("force", "resume")}
    return Run(model, Request(scores, review_below), **more).to_file(Files.at(source, options), out, **flags)


def small_batches():
    batches.BATCH_ROWS = 4


def hang_at_the_third_batch():
    def hanging(model, request, batch, label=local.label):
        return time.sleep(600) if batch.first_row == 8 else label(model, request, batch)

    local.label = hanging
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell has its background jobs ignore it


def limit_file_size(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def lose_a_ray_worker(mark):
    """The first worker to receive the second batch dies on the spot, and leaves `mark`."""

    def die_once():
        if not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    class Fatal:
        def __reduce__(self):
            return die_once, ()

    def with_accident(*args, read=Files.batches):
        for number, batch in enumerate(read(*args)):
            batch.accident = Fatal() if number == 1 else None
            yield batch

    Files.batches = with_accident
