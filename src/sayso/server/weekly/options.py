"""Whether a project checks its new texts, and retrains, unasked."""

from sayso.errors import SaysoError
from sayso.server.weekly.models import Routine
from sayso.server.workspace.models import Project

FEWEST_NEW_LABELS, MOST_NEW_LABELS = 10, 1_000_000


def routine_of(project: Project) -> Routine:
    return Routine.objects.filter(project=project).first() or Routine(project=project)


def set_options(project: Project, *, watch: bool, retrain_after: int | None) -> Routine:
    if retrain_after is not None and not FEWEST_NEW_LABELS <= retrain_after <= MOST_NEW_LABELS:
        message = "Retraining takes from {fewest} to {most:,} new labels, not {given:,}. To turn it off, give none."
        raise SaysoError("bad-option", message, fewest=FEWEST_NEW_LABELS, most=MOST_NEW_LABELS, given=retrain_after)
    options = {"watch": watch, "retrain_after": retrain_after}
    return Routine.objects.update_or_create(project=project, defaults=options)[0]
