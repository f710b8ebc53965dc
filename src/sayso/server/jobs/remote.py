"""Training on a Ray cluster. Its workers need sayso, and neither the database nor the workspace's folder."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from sayso.api.verbs import train_model
from sayso.batch.cluster import connected
from sayso.datasets.dataset import Dataset
from sayso.errors import SaysoError
from sayso.model.model import Model, pack_model, unpack_model
from sayso.schema import Example, Progress
from sayso.training.options import TrainOptions

MAX_ATTEMPTS = 4


def train_on_ray(
    address: str,
    dataset: Dataset,
    options: TrainOptions,
    *,
    test: Sequence[Example] | None,
    progress: Callable[[Progress], None],
) -> Model:
    """A training whose worker is lost starts again elsewhere. One that runs out of memory does not."""
    with connected(address):
        import ray
        from ray import exceptions

        progress(Progress("Waiting for Ray", 0))
        lost = (exceptions.WorkerCrashedError, exceptions.NodeDiedError, exceptions.ObjectLostError)
        for attempt in range(1, MAX_ATTEMPTS + 1):
            # With any retries of its own, Ray repeats without end a task that it kills for lack of memory.
            train: Any = ray.remote(_train).options(max_retries=0, **_resources(ray.nodes()))
            try:
                for reference in train.remote(dataset, options, test):
                    result = ray.get(reference)
                    if isinstance(result, Progress):
                        progress(result)
                break
            except exceptions.RayError as error:
                cause = getattr(error, "cause", None) or error
                if attempt == MAX_ATTEMPTS or not isinstance(cause, lost):
                    raise _explained(cause, isinstance(cause, lost)) from error
    return unpack_model(result)


def _explained(cause: BaseException, worker_lost: bool) -> SaysoError:
    if isinstance(cause, SaysoError):
        return cause
    # Ray's and PyTorch's errors have the same name, and neither is a MemoryError.
    if isinstance(cause, MemoryError) or type(cause).__name__ == "OutOfMemoryError":
        template = "The training ran out of memory on Ray. Use a smaller preset, or nodes with more memory."
        return SaysoError("out-of-memory", template)
    if worker_lost:
        template = "Ray lost the training's worker {count} times, perhaps for lack of memory. Ray's logs have more."
        return SaysoError("ray-worker-lost", template, count=MAX_ATTEMPTS)
    template = "The training failed on Ray with {cause}. Ray's logs have more."
    return SaysoError("ray-failed", template, cause=type(cause).__name__)


def _resources(nodes: list[dict[str, Any]]) -> dict[str, float]:
    """A GPU if there is one, and as many cores as every suitable node has, so that any of them can take over."""
    alive = [node["Resources"] for node in nodes if node["Alive"] and node["Resources"].get("CPU")]
    with_gpu = [resources for resources in alive if resources.get("GPU")]
    cores = min((resources["CPU"] for resources in with_gpu or alive), default=1)
    return {"num_cpus": cores, "num_gpus": 1 if with_gpu else 0}


def _train(dataset: Dataset, options: TrainOptions, test: Sequence[Example] | None) -> Iterator[Any]:
    """The reports of its progress, and then the model's files."""
    reports: SimpleQueue[Progress | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as thread:
        training = thread.submit(train_model, dataset, options, test=test, progress=reports.put)
        training.add_done_callback(lambda _: reports.put(None))
        while report := reports.get():
            yield report
    yield pack_model(training.result())
