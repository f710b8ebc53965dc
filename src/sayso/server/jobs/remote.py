"""Training on a Ray cluster. Its workers need sayso, and neither the database nor the workspace's folder."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sayso.api import train_model
from sayso.batch.cluster import connected
from sayso.datasets.dataset import Dataset
from sayso.errors import SaysoError
from sayso.model.model import Model, load_model
from sayso.model.options import TrainOptions
from sayso.schema import Example, Progress


def train_on_ray(
    address: str,
    dataset: Dataset,
    options: TrainOptions,
    *,
    test: Sequence[Example] | None,
    progress: Callable[[Progress], None],
) -> Model:
    """Ray starts the training again elsewhere if its worker is lost."""
    with connected(address):
        import ray
        from ray.util.queue import Queue
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        progress(Progress("Waiting for Ray", 0))
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        reports = Queue(actor_options={"num_cpus": 0, "scheduling_strategy": here})
        task = ray.remote(_train).options(**_resources(ray.nodes())).remote(dataset, options, test, reports)
        try:
            while not ray.wait([task], timeout=0.5)[0]:
                for report in reports.get_nowait_batch(reports.qsize())[-1:]:
                    progress(report)
            files = ray.get(task)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, SaysoError):
                raise cause from None
            message = "The training failed on Ray with {cause}. Ray's logs have more."
            raise SaysoError("ray-failed", message, cause=type(cause).__name__) from error
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return load_model(folder)


def _resources(nodes: list[dict[str, Any]]) -> dict[str, float]:
    """A GPU if there is one, and as many cores as every suitable node has, so that any of them can take over."""
    alive = [node["Resources"] for node in nodes if node["Alive"] and node["Resources"].get("CPU")]
    with_gpu = [resources for resources in alive if resources.get("GPU")]
    cores = min((resources["CPU"] for resources in with_gpu or alive), default=1)
    return {"num_cpus": cores, "num_gpus": 1 if with_gpu else 0}


def _train(dataset: Dataset, options: TrainOptions, test: Sequence[Example] | None, reports: Any) -> dict[str, bytes]:
    model = train_model(dataset, options, test=test, progress=reports.put)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        return {path.name: path.read_bytes() for path in Path(folder, "model").iterdir()}
