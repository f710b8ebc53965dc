"""Training a classifier from the files that CreateDocumentClassifier named."""

from typing import Any

from django.utils import timezone

from sayso.datasets.build import build_dataset
from sayso.errors import SaysoError
from sayso.model.model import Model
from sayso.schema import Task
from sayso.server.comprehend.files.archives import write_training_archive
from sayso.server.comprehend.files.storage import Location, Storage
from sayso.server.comprehend.models import Classifier
from sayso.server.comprehend.results import confusion_matrix
from sayso.server.comprehend.tasks.examples import Sources, check_labels, read_examples
from sayso.server.comprehend.tasks.transfers import open_storage, scratch_folder
from sayso.server.comprehend.wire.listing import seconds
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.versions.training import train_version

MAX_EXAMPLES = 1_000_000


def train(job: Job) -> None:
    classifier, task = Classifier.objects.get(version=job.version), Task(job.version.task)
    storage = open_storage(classifier.echoed["OutputDataConfig"].get("KmsKeyId"))
    output = classifier.echoed["OutputDataConfig"].get("S3Uri")
    if output:
        storage.check_output(Location.parse(output))
    config = classifier.echoed["InputDataConfig"]
    examples, test = (read_examples(storage, task, _sources(config, side), MAX_EXAMPLES) for side in ("TRAIN", "TEST"))
    check_labels(examples, test)

    def before_publish(model: Model) -> None:
        classifier.echoed["TrainingEndTime"] = seconds(timezone.now())
        try:
            if output:
                _upload_confusion_matrix(storage, model, Location.parse(output))
        except SaysoError as error:
            classifier.echoed["Message"] = f"The classifier works, but its confusion matrix was not saved. {error}"
        queue.reconnect()
        with queue.holding(job):
            classifier.save(update_fields=["echoed"])

    train_version(job, build_dataset(task, examples), test, before_publish=before_publish)


def _sources(config: dict[str, Any], side: str) -> Sources:
    """Those of TRAIN or TEST. A request may leave out TEST."""
    if config["DataFormat"] == "AUGMENTED_MANIFEST":
        return [each for each in config["AugmentedManifests"] if each.get("Split", "TRAIN") == side]
    uri = config.get("S3Uri" if side == "TRAIN" else "TestS3Uri")
    return [{**config, "S3Uri": uri}] if uri else []


def _upload_confusion_matrix(storage: Storage, model: Model, target: Location) -> None:
    with scratch_folder() as folder:
        write_training_archive(folder / "archive", confusion_matrix(model.schema, model.metrics))
        storage.upload(folder / "archive", target)
