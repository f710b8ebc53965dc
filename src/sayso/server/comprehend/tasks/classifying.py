"""A classification job: download the documents, run the model over them, and upload the results."""

from django.conf import settings

from sayso.batch.labelling import Request
from sayso.batch.predicting import Run
from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.server.comprehend.files.archives import write_job_archive
from sayso.server.comprehend.files.job_input import JobInput
from sayso.server.comprehend.files.storage import Location
from sayso.server.comprehend.models import ClassificationJob
from sayso.server.comprehend.tasks.transfers import download_all, open_storage, scratch_folder
from sayso.server.jobs.models import Job

MAX_INPUT_BYTES = 5 * 2**30


def classify(job: Job) -> None:
    if job.version is None:
        raise SaysoError("classifier-deleted", "The classifier's project was deleted before the job could start.")
    request = ClassificationJob.objects.get(job=job).echoed
    storage = open_storage(request["OutputDataConfig"].get("KmsKeyId"))
    config, output = request["InputDataConfig"], Location.parse(request["OutputDataConfig"]["S3Uri"])
    storage.check_output(output)
    with scratch_folder() as folder:
        [copies] = download_all(storage, [config["S3Uri"]], MAX_INPUT_BYTES, folder)
        documents = JobInput.prepare(config, copies)
        # Reading them all once finds a bad one now, and not after hours of work.
        if not sum(1 for _ in documents):
            raise SaysoError("no-documents", "There are no documents in {uri}: it is empty.", uri=config["S3Uri"])
        predictions = Run(job.version.path, Request(scores=True), ray=settings.RAY_ADDRESS).predictions(documents)
        write_job_archive(folder / "archive", Task(job.version.task), predictions)
        storage.upload(folder / "archive", output)
