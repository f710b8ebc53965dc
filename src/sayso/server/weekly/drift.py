"""Whether the latest texts are unlike those that the deployed version learnt from."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from scipy.special import bdtrc

from sayso.model.novelty import UNFAMILIAR
from sayso.server.errors import Conflict
from sayso.server.weekly import arrivals
from sayso.server.workspace.models import Inference, Project, Queue, QueueItem, Row, SnapshotRow, Split
from sayso.server.workspace.projects import projects

USUAL_SHARE = round(1 - UNFAMILIAR, 2)
# The bar was set on a sample of held-out texts, so twice the usual share can pass it with nothing amiss.
_TOLERATED_SHARE, _DRIFTING_SHARE = 2 * USUAL_SHARE, 3 * USUAL_SHARE
_FALSE_ALARMS = 0.01
MOST_TO_LABEL = 50


class DriftStatus(StrEnum):
    NOT_DEPLOYED = "not-deployed"
    TOO_FEW = "too-few-texts"
    NOT_MEASURED = "not-measured"
    STEADY = "steady"
    DRIFTING = "drifting"


@dataclass(frozen=True)
class Drift:
    status: DriftStatus
    version: int | None = None
    texts: int = 0
    unusual: int = 0
    to_label: tuple[int, ...] = ()  # the ids of unusual rows that have no labels, the most unusual first

    @property
    def message(self) -> str:
        if self.status is DriftStatus.NOT_DEPLOYED:
            return "Drift is measured against the deployed version, and none is deployed."
        if self.status is DriftStatus.TOO_FEW:
            return f"Drift is measured once version {self.version} has labelled {arrivals.FEWEST_TEXTS} new texts."
        if self.status is DriftStatus.NOT_MEASURED:
            return (
                f"Drift is not measured: version {self.version} cannot tell how unusual a text is. It had too few "
                "labelled texts to judge by, or an earlier sayso trained it. Label more, train again and deploy."
            )
        counts = (
            f"{self.unusual:,} of the {self.texts:,} latest texts ({self.unusual / self.texts:.0%}) are unlike those "
            f"that version {self.version} learnt from. About {USUAL_SHARE:.0%} is usual."
        )
        if self.status is DriftStatus.STEADY:
            return f"{counts} It counts as drift from {_DRIFTING_SHARE:.0%}, if that is more than chance would give."
        return f"{counts} Its answers may be worse than its scores say: label some of them and train again."


def measure(project: Project, *, without: Collection[int] = ()) -> Drift:
    """`without` has the ids of rows to leave out."""
    if (version := project.deployed_number) is None:
        return Drift(DriftStatus.NOT_DEPLOYED)
    first = arrivals.start_of_latest(project)
    known = SnapshotRow.objects.filter(version=project.deployed_id, row_id__gte=first).values("row_id")
    latest = Inference.objects.filter(project=project, version=version, row__gte=first).exclude(row__in=known)
    found = [
        one
        for one in latest.exclude(row__folded="").values_list("row", "novelty", "row__split")
        if one[0] not in without
    ]
    measured = [one for one in found if one[1] is not None]
    if len(measured) < arrivals.FEWEST_TEXTS:
        return Drift(DriftStatus.NOT_MEASURED if found and not measured else DriftStatus.TOO_FEW, version, len(found))
    unusual = sorted((one for one in measured if one[1] >= UNFAMILIAR), key=lambda one: -one[1])
    status = DriftStatus.DRIFTING if is_drift(len(unusual), len(measured)) else DriftStatus.STEADY
    to_label = [row for row, _, split in unusual if split == Split.UNLABELLED][:MOST_TO_LABEL]
    return Drift(status, version, len(measured), len(unusual), tuple(to_label))


def is_drift(unusual: int, texts: int) -> bool:
    return unusual >= _DRIFTING_SHARE * texts and bdtrc(unusual - 1, texts, _TOLERATED_SHARE) < _FALSE_ALARMS


def rows_to_label(project: Project, drift: Drift, count: int) -> list[Row]:
    rows = project.rows.in_bulk(drift.to_label[:count])
    return [rows[pk] for pk in drift.to_label if pk in rows]


def queue_unusual(project: Project) -> None:
    """Put them in Label next, whose labels teach the model and are never taken for a random sample."""
    with projects.locked(project):
        queued = project.queue_items.filter(queue=Queue.LABEL_NEXT)
        dismissed = set(queued.filter(dismissed=True).values_list("row", flat=True))
        if not (rows := [row for row in measure(project).to_label if row not in dismissed]):
            raise Conflict("no-rows", "None of the latest texts is both unusual and still to be labelled.")
        queued.filter(dismissed=False).delete()
        QueueItem.objects.bulk_create(QueueItem(project=project, row_id=row, queue=Queue.LABEL_NEXT) for row in rows)
