"""A classification job: the documents become one table, which goes through the model like any other file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings

from sayso.batch.files import Files
from sayso.batch.labelling import Request
from sayso.batch.predicting import Run
from sayso.errors import SaysoError
from sayso.schema import Prediction, Task
from sayso.server.comprehend.files import documents
from sayso.server.comprehend.files.archives import write_job_archive
from sayso.server.comprehend.files.storage import Location, Storage
from sayso.server.comprehend.models import ClassificationJob
from sayso.server.comprehend.results import ranked_labels
from sayso.server.comprehend.tasks.transfers import downloads, open_storage, scratch_folder
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Version
from sayso.tables.options import ReadOptions

MAX_INPUT_BYTES = 5 * 2**30


def classify(job: Job) -> None:
    if job.version is None:
        raise SaysoError("The classifier's project was deleted before the job could start.")
    asked, storage = ClassificationJob.objects.get(job=job).echoed, open_storage()
    output = Location.parse(asked["OutputDataConfig"]["S3Uri"])
    storage.check_output(output)
    with scratch_folder() as folder:
        table, predictions, archive = folder / "documents.jsonl", folder / "predictions.jsonl", folder / "archive"
        with table.open("w", encoding="utf-8") as file:
            file.writelines(map(_json_line, _documents(storage, asked["InputDataConfig"])))
        if not table.stat().st_size:
            raise SaysoError(f"There are no documents in {asked['InputDataConfig']['S3Uri']}: it is empty.")
        _predict(job.version, table, predictions)
        write_job_archive(archive, predictions)
        storage.upload(archive, output)


def _documents(storage: Storage, config: dict[str, Any]) -> Iterator[dict[str, str]]:
    prefix = Location.parse(config["S3Uri"]).key
    folder = prefix[: prefix.rfind("/") + 1]
    for _, location, path in downloads(storage, [config["S3Uri"]], MAX_INPUT_BYTES):
        # The prefix may be a folder without its final slash.
        name = location.key.removeprefix(f"{prefix}/" if location.key.startswith(f"{prefix}/") else folder)
        if config["InputFormat"] == "ONE_DOC_PER_FILE":
            yield {"File": name, "text": documents.read_whole(path, str(location))}
        else:
            for number, line in enumerate(documents.read_lines(path, str(location))):
                yield {"File": name, "Line": str(number), "text": line}


def _predict(version: Version, table: Path, predictions: Path) -> None:
    with predictions.open("w", encoding="utf-8") as file:

        def write(lines: bytes) -> None:
            for line in lines.splitlines():
                prediction = Prediction.from_dict(json.loads(line))
                file.write(
                    _json_line({**prediction.columns, **ranked_labels(Task(version.task), prediction, decimals=4)})
                )

        source = Files.at(table, ReadOptions(text_column="text", encoding="utf-8"), "the job's input")
        Run(version.path, Request(scores=True), ray=settings.RAY_ADDRESS).to_stream(source, write)


def _json_line(record: dict[str, Any]) -> str:
    return json.dumps(record) + "\n"
