"""Taking back an action: an upload, a merge, a deletion of a name, or a keystroke."""

from dataclasses import replace

from sayso.serialization import from_json
from sayso.server.errors import Conflict
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Action, ActionKind, LogEntry, Project, Upload, UploadStatus
from sayso.server.workspace.models.vocabulary import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log, terms, writing
from sayso.server.workspace.rows.cells import Merge
from sayso.server.workspace.storage import chunks

UNDOABLE = (ActionKind.EDIT, ActionKind.UPLOAD, *log.RETIRING)


def undo(project: Project, action_id: int) -> Action:
    """Cells that were answered again since stay as they are."""
    with projects.locked(project):
        action = get_one(project.actions, "change", pk=action_id)
        if action.undone or action.kind not in UNDOABLE:
            raise Conflict("nothing-to-undo", "That has been undone already, or is no change that can be undone.")
        action.undone = True
        action.save()
        ids = list(action.entries.values_list("row", flat=True))
        if action.kind in log.RETIRING:
            _bring_back(project, from_json(Merge, action.details))
            ids = list(project.rows.values_list("id", flat=True))
        elif action.upload:
            ids = _undo_upload(project, action, ids)
        log.recompute(project, ids, log.begin(project, ActionKind.UNDO, details={"action": action.pk}))
        if action.upload:
            _retire_unused(project, action.upload)
        if action.kind != ActionKind.EDIT:
            writing.request_inferences(project)
        return action


def last_edit(project: Project) -> Action:
    """The latest of this person's own that can be undone."""
    edits = project.actions.filter(kind=ActionKind.EDIT, who=project.actor, undone=False, entries__isnull=False)
    if (action := edits.order_by("-id").first()) is None:
        raise Conflict("nothing-to-undo", "You have no change of a label left to undo.")
    return action


def _bring_back(project: Project, merge: Merge) -> None:
    term = project.vocabulary.term(merge.kind, merge.source)
    if project.vocabulary.find(term.kind, term.name, former=False):
        raise terms.name_taken(term)
    if not project.task or (term.kind is TermKind.CATEGORY and project.task != "review"):
        raise Conflict("other-task", "The project's task has changed since, so that cannot be undone.")
    writing.set_vocabulary(project, project.vocabulary.changing(term, retired=False, merged_into=None))
    writing.forget_inferences(project.rows.values("id"))  # they were merged too, and the model has to give them again


def _undo_upload(project: Project, action: Action, ids: list[int]) -> list[int]:
    """Delete the rows that only undone uploads hold, put back texts and columns, and give the rows that are left."""
    Upload.objects.filter(pk=action.upload_id).update(status=UploadStatus.UNDONE)
    standing = LogEntry.objects.filter(action__kind__in=log.ANSWERING, action__undone=False)
    for entry in action.entries.exclude(replaced=None).select_related("row"):
        later = standing.filter(row=entry.row, action__gt=action).exclude(replaced=None).order_by("action").first()
        if later:  # undoing that one is to go back further
            later.replaced = entry.replaced
            later.save()
        else:
            writing.rewrite(entry.row, **entry.replaced)
    left = []
    for chunk in chunks(ids):
        rows = project.rows.filter(pk__in=chunk)
        held = standing.filter(row__in=chunk).values("row")
        rows.filter(upload__status=UploadStatus.UNDONE).exclude(pk__in=held).only("id").delete()
        left += rows.values_list("id", flat=True)
    return left


def _retire_unused(project: Project, upload: Upload) -> None:
    """Take back the names that an upload brought, unless a standing action or a version has them."""
    vocabulary = project.vocabulary
    brought = {*upload.introduced.get("labels", ()), *upload.introduced.get("categories", ())}
    for action in project.actions.filter(undone=False, kind__in=[*log.ANSWERING, *log.RETIRING]) if brought else ():
        brought -= {*action.asked, action.details.get("source"), action.details.get("target")}
        for answers in action.entries.values_list("answers", flat=True).distinct():
            brought -= set(answers.values())
    for keys in project.versions.values_list("term_keys", flat=True):
        brought -= {key for of_kind in keys.values() for key in of_kind.values()}
    kept = tuple(replace(term, retired=True) if term.key in brought else term for term in vocabulary.terms)
    is_empty = all(term.retired for term in kept) and upload.introduced.get("task")
    writing.set_vocabulary(project, replace(vocabulary, terms=kept, task="" if is_empty else vocabulary.task))
