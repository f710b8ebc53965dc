"""Label batches on Ray, in order. The nodes share no disk: this one reads and writes, and the model is sent."""

from collections import deque
from collections.abc import Generator, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from sayso.batch.batches import Batch
from sayso.batch.cluster import connected
from sayso.batch.labelling import LabelledBatch, Request, label
from sayso.errors import SaysoError
from sayso.model.folder import MANIFEST, read_folder
from sayso.model.model import Model, unpack_model
from sayso.version import __version__

_RETRIES = 10  # of a batch whose worker or node was lost


def label_on_ray(
    address: str, folder: Path, request: Request, batches: Iterator[Batch]
) -> Generator[LabelledBatch, None, None]:
    with connected(address):
        import ray

        _, files = read_folder(folder)
        model = ray.put({**files, MANIFEST: (folder / MANIFEST).read_bytes()})
        task = ray.remote(_label).options(max_retries=_RETRIES)
        # Enough to keep every core busy while the oldest batch is waited for.
        in_flight = 4 * ray.cluster_resources().get("CPU", 1)
        pending: deque[Any] = deque()
        try:
            for batch in batches:
                # In a list, the reference is passed on unopened.
                pending.append(task.remote([model], request, batch, __version__))
                if len(pending) > in_flight:
                    yield ray.get(pending.popleft())
            yield from map(ray.get, pending)
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            message = "Ray could not finish: {cause}\nEvery node needs sayso {version}."
            raise SaysoError("ray-failed", message, cause=cause, version=__version__) from error


def _label(model: list[Any], request: Request, batch: Batch, version: str) -> LabelledBatch:
    if version != __version__:
        raise SaysoError("ray-failed", "A node of the cluster has sayso {version}.", version=__version__)
    return label(_worker_model(model[0]), request, batch)


@lru_cache(maxsize=1)
def _worker_model(reference: Any) -> Model:
    import ray

    return unpack_model(ray.get(reference), threads=1)
