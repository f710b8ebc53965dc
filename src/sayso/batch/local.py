"""Label batches on this machine's cores, in order and with a bounded number in flight."""

import multiprocessing
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from queue import Queue

from sayso.batch.batches import Batch
from sayso.batch.children import follow_parent
from sayso.batch.labelling import LabelledBatch, Request, label
from sayso.cores import usable_cores
from sayso.errors import SaysoError
from sayso.model.model import Model, load_model
from sayso.schema import Preset

# One reader cannot feed many more than this, and each worker holds a copy of the model.
MAX_WORKERS = 8
# Starting workers takes about this long, so a smaller job is done before they would help.
_SECONDS_ALONE = 1.0
_Pending = Queue[Future[LabelledBatch] | Exception | None]


def label_here(
    model: Model, folder: Path, request: Request, batches: Iterator[Batch]
) -> Generator[LabelledBatch, None, None]:
    # A larger encoder spreads over the cores by itself, and leaves little work for Python.
    is_light = model.info["preset"] in (Preset.FAST, Preset.COMPACT)
    workers = min(usable_cores(), MAX_WORKERS) if is_light else 1
    busy = 0.0
    for batch in batches:
        if workers > 1 and busy > _SECONDS_ALONE:
            yield from label_in_workers(folder, request, chain([batch], batches), workers)
            return
        started = time.perf_counter()
        labelled = label(model, request, batch)
        busy += time.perf_counter() - started
        yield labelled


def label_in_workers(
    folder: Path, request: Request, batches: Iterator[Batch], workers: int
) -> Generator[LabelledBatch, None, None]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=follow_parent)
    pending: _Pending = Queue(maxsize=2 * workers)
    # Reading has a thread of its own, so that answers go out while a pipe has nothing more to give.
    threading.Thread(target=_feed, args=(pool, pending, folder, request, batches), daemon=True).start()
    try:
        while (item := pending.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item.result()
    except BrokenExecutor:
        raise SaysoError("worker-killed", "A worker process was killed, perhaps because memory ran out.") from None
    finally:
        pool.shutdown(cancel_futures=True)
        while not pending.empty():  # frees the reader, which stops when the pool refuses its next batch
            pending.get()


def _feed(pool: Executor, pending: _Pending, folder: Path, request: Request, batches: Iterator[Batch]) -> None:
    try:
        for batch in batches:
            pending.put(pool.submit(_label, folder, request, batch))
        pending.put(None)
    except Exception as error:
        pending.put(error)


def _label(folder: Path, request: Request, batch: Batch) -> LabelledBatch:
    return label(_worker_model(folder), request, batch)


@cache
def _worker_model(folder: Path) -> Model:
    return load_model(folder, threads=1)
