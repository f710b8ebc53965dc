import os
import subprocess
import sys
import threading
from itertools import count

import psutil
import pytest

import sayso
from sayso.batch.batches import BATCH_CHARACTERS, Batch, in_batches
from sayso.batch.labelling import Request, label
from sayso.batch.local import label_in_workers
from sayso.errors import SaysoError


def batch(row):
    return Batch(row, [f"It is too tight, all {row} of them."], [{}])


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


def test_long_texts_make_short_batches():
    batches = list(in_batches([("x" * (BATCH_CHARACTERS // 2), {})] * 5, first_row=7))
    assert [(one.first_row, len(one.texts)) for one in batches] == [(7, 2), (9, 2), (11, 1)]


def test_workers_answer_in_order_while_the_input_waits_and_pass_on_its_error(review_model):
    answered = threading.Event()

    def batches():
        yield from map(batch, range(20))
        answered.wait(180)
        raise SaysoError("bad-row", "a bad row, answered: {answered}", answered=str(answered.is_set()))

    model, results = sayso.load(review_model), label_in_workers(review_model, Request(), batches(), 2)
    for row in range(20):
        assert next(results) == label(model, Request(), batch(row))
    answered.set()
    with pytest.raises(SaysoError, match="a bad row, answered: True"):
        next(results)


def test_reading_stays_just_ahead_and_a_killed_worker_is_reported(review_model):
    rows, others = count(), set(workers_of(psutil.Process()))
    results = label_in_workers(review_model, Request(), map(batch, rows), 2)
    next(results)
    assert next(rows) < 10
    (set(workers_of(psutil.Process())) - others).pop().kill()
    with pytest.raises(SaysoError, match="worker process was killed"):
        all(results)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core needs no workers")
def test_a_long_run_takes_on_workers_and_they_end_with_it(review_model, wait_for):
    command = [sys.executable, "-m", "sayso", "predict", review_model, "-"]
    with subprocess.Popen(command, encoding="utf-8", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def label_more():
            process.stdin.write("It is too tight. Very soft, though.\n" * 100)
            process.stdin.flush()
            assert all(process.stdout.readline() for _ in range(100))
            return workers_of(psutil.Process(process.pid))

        try:
            wait_for(label_more)
        finally:
            process.kill()
        # The workers share this pipe, so it ends only when they have all gone.
        assert process.communicate(timeout=180)[0] == ""
