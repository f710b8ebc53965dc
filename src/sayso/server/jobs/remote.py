"""Training on a Ray cluster. Its workers need sayso, and neither the database nor the workspace's folder."""

from collections.abc import Callable, Sequence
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
        from ray import exceptions

        progress(Progress("Waiting for Ray", 0))
        lost = (exceptions.WorkerCrashedError, exceptions.NodeDiedError, exceptions.ObjectLostError)
        for attempt in range(1, MAX_ATTEMPTS + 1):
            try:
                files = _run_once(dataset, options, test, progress)
                break
            except exceptions.RayError as error:
                cause = getattr(error, "cause", None) or error
                if attempt == MAX_ATTEMPTS or not isinstance(cause, lost):
                    raise _explained(cause, isinstance(cause, lost)) from error
    return unpack_model(files)


def _run_once(
    dataset: Dataset, options: TrainOptions, test: Sequence[Example] | None, progress: Callable[[Progress], None]
) -> dict[str, bytes]:
    import ray
    from ray.util.queue import Queue
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    reports = Queue(actor_options={"num_cpus": 0, "scheduling_strategy": here})
    # With any retries of its own, Ray repeats without end a task that it kills for lack of memory.
    train = ray.remote(_train).options(max_retries=0, **_resources(ray.nodes()))
    task = train.remote(dataset, options, test, reports)
    while not ray.wait([task], timeout=0.5)[0]:
        for report in reports.get_nowait_batch(reports.qsize())[-1:]:
            progress(report)
    return ray.get(task)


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


def _train(dataset: Dataset, options: TrainOptions, test: Sequence[Example] | None, reports: Any) -> dict[str, bytes]:
    return pack_model(train_model(dataset, options, test=test, progress=reports.put))
