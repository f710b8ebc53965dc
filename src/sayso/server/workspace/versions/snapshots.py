"""What a version was trained and tested on, as it was then."""

from collections.abc import Iterator, Sequence

from sayso.schema import NONE, Example, Prediction, Task, labels_of
from sayso.server.workspace.models import SnapshotRow, Split, Version
from sayso.server.workspace.storage import chunks, digest, storable


def store(
    version: Version, train: Sequence[Example], test: Sequence[Example], predictions: Sequence[Prediction]
) -> list[str]:
    """Gives the texts that were deleted during the training, and are left out. Call it inside `projects.locked`."""
    present = {None, *version.project.rows.values_list("id", flat=True)}

    def record(example: Example, prediction: Prediction | None) -> SnapshotRow:
        return SnapshotRow(
            version_id=version.pk,
            row_id=example.id,
            split=Split.TEST if prediction else Split.TRAIN,
            digest=digest(example.text),
            text=storable(example.text),
            labels=list(example.labels),
            unknown=sorted(example.unknown),
            answers=prediction and [answer.to_dict() for answer in prediction.labels],
        )

    pairs = [*((example, None) for example in train), *zip(test, predictions, strict=True)]
    kept = [pair for pair in pairs if pair[0].id in present]
    for chunk in chunks(kept):
        SnapshotRow.objects.bulk_create(record(*pair) for pair in chunk)
    return [example.text for example, _ in pairs if example.id not in present]


def tested(version: Version) -> Iterator[tuple[Example, Prediction]]:
    """Each test text with its labels then, and the version's answer."""
    for row in version.snapshot.filter(split=Split.TEST).order_by("id"):
        example = Example(row.text, frozenset(map(tuple, row.labels)), frozenset(row.unknown), id=row.row_id)
        yield example, Prediction.from_dict({"row": example.row, "text": row.text, "labels": row.answers})


def confusion_cell(version: Version, question: str, truth: str, predicted: str) -> list[tuple[Example, Prediction]]:
    """The test texts behind one cell of a confusion matrix.

    `question` is a review's category, or in multi-label a label, whose answers are "present" and "absent".
    """

    def answer(labels: frozenset[tuple[str | None, str]]) -> str:
        if version.task == Task.MULTI_LABEL:
            return "present" if (None, question) in labels else "absent"
        category = question if version.task == Task.REVIEW else None
        return next((label for name, label in labels if name == category), NONE)

    return [
        (example, prediction)
        for example, prediction in tested(version)
        if question not in example.unknown
        and (answer(example.labels), answer(labels_of(prediction))) == (truth, predicted)
    ]
