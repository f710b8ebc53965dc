"""Label batches with Ray Data. The nodes share no disk: this one reads and writes, and the model is sent."""

import logging
import pickle
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from sayso.batch.batches import BatchSource
from sayso.batch.cluster import connected
from sayso.batch.labelling import LabelledBatch, Request, label
from sayso.errors import SaysoError
from sayso.model.folder import MANIFEST, read_folder
from sayso.model.model import unpack_model
from sayso.version import __version__

# Ray holds each batch as one opaque cell, so Arrow never guesses the types of users' columns.
_CELL = "batch"


def label_on_ray(
    address: str, folder: Path, request: Request, source: BatchSource, skip: int
) -> Generator[LabelledBatch, None, None]:
    with connected(address):
        import ray

        try:
            for row in _pipeline(folder, request, source, skip).iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from map(pickle.loads, row[_CELL].to_pylist())
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            message = "Ray could not finish: {cause}\nEvery node needs sayso {version}."
            raise SaysoError("ray-failed", message, cause=cause, version=__version__) from error


def _pipeline(folder: Path, request: Request, source: BatchSource, skip: int) -> Any:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    context.target_max_block_size = 1  # a block for each batch, so that all workers get some at once
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    _, model_files = read_folder(folder)
    model = ray.put({**model_files, MANIFEST: (folder / MANIFEST).read_bytes()})
    this_node = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
    # Reading reserves no core. If it did, Ray Data would hang once the workers held them all.
    start: Any = ray.data.from_items([{"skip": skip}])
    batches = start.map_batches(_read, fn_args=(source,), batch_format="pyarrow", num_cpus=0, label_selector=this_node)
    return batches.map_batches(
        PredictionWorker,
        fn_constructor_args=([model], request, __version__),  # in a list, the reference is passed on unopened
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=cores, initial_size=cores),
        num_cpus=1,
    )


def _read(start: Any, source: BatchSource) -> Iterator[Any]:
    for batch in source.batches(start["skip"][0].as_py()):
        yield _table([batch])


class PredictionWorker:
    """A Ray worker. It loads the model once."""

    def __init__(self, model: list[Any], request: Request, version: str) -> None:
        import ray

        if version != __version__:
            raise SaysoError("ray-failed", "A node of the cluster has sayso {version}.", version=__version__)
        self._model = unpack_model(ray.get(model[0]), threads=1)
        self._request = request

    def __call__(self, block: Any) -> Any:
        batches = map(pickle.loads, block[_CELL].to_pylist())
        return _table([label(self._model, self._request, batch) for batch in batches])


def _table(values: list[Any]) -> Any:
    import pyarrow

    return pyarrow.table({_CELL: [pickle.dumps(value) for value in values]})
