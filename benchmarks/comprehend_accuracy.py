"""Train through boto3, as a Comprehend user would, and print DescribeDocumentClassifier's metrics.

    python benchmarks/comprehend_accuracy.py DATASET --preset balanced

DATASET is a folder with the train.csv and test.csv of a multi-class or multi-label task, in any form that sayso reads.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import boto3

from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset
from sayso.schema import Preset, Task

SAYSO = [sys.executable, "-m", "sayso"]


def write_comprehend_csv(dataset: Dataset, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        for example in dataset.examples:
            csv.writer(file).writerow(["|".join(sorted(label for _, label in example.labels)), example.text])


@contextmanager
def serving(work: Path, preset: str) -> Iterator[Any]:
    """A Comprehend client for a new server, whose storage is work/s3."""
    home, log = ["--home", str(work / "home")], work / "server.log"
    key = json.loads(subprocess.check_output([*SAYSO, "key", "create", "--comprehend", "--json", *home]))
    command = [*SAYSO, "serve", *home, "--port", "0", "--s3-folder", str(work / "s3"), "--default-preset", preset]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not (announced := re.search(r"^Serving .* at (\S+)\n", log.read_text(), re.MULTILINE)):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            credentials = {f"aws_{name}": value for name, value in key.items()}
            yield boto3.client("comprehend", endpoint_url=announced[1], region_name="us-east-1", **credentials)
        finally:
            server.terminate()


def train(comprehend: Any, task: Task) -> dict[str, Any]:
    arn = comprehend.create_document_classifier(
        DocumentClassifierName="benchmark",
        DataAccessRoleArn="arn:aws:iam::123456789012:role/comprehend",
        LanguageCode="en",
        Mode=task.name,
        InputDataConfig={"S3Uri": "s3://data/train.csv", "TestS3Uri": "s3://data/test.csv"},
    )["DocumentClassifierArn"]
    while True:
        found = comprehend.describe_document_classifier(DocumentClassifierArn=arn)["DocumentClassifierProperties"]
        if found["Status"] not in ("SUBMITTED", "TRAINING"):
            return found
        time.sleep(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--preset", choices=[preset.value for preset in Preset], default="balanced")
    arguments = parser.parse_args()

    training = read_dataset(arguments.dataset / "train.csv")
    if training.schema.task is Task.REVIEW:
        parser.error("Comprehend has no review analysis. Choose a multi-class or multi-label dataset.")
    test = read_dataset(arguments.dataset / "test.csv", like=training.schema, keep_all=True)
    with tempfile.TemporaryDirectory() as folder:
        write_comprehend_csv(training, Path(folder, "s3/data/train.csv"))
        write_comprehend_csv(test, Path(folder, "s3/data/test.csv"))
        with serving(Path(folder), arguments.preset) as comprehend:
            found = train(comprehend, training.schema.task)
    if found["Status"] != "TRAINED":
        sys.exit(f"{found['Status']}: {found.get('Message')}")
    seconds = round((found["EndTime"] - found["SubmitTime"]).total_seconds())
    print(json.dumps({"Preset": arguments.preset, "Seconds": seconds, **found["ClassifierMetadata"]}, indent=2))


if __name__ == "__main__":
    main()
