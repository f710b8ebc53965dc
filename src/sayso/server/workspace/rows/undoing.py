"""Taking back an action: an upload, a merge, a deletion of a name, or a keystroke."""

import math
from dataclasses import replace

from sayso.schema import Task
from sayso.serialization import from_json, to_json
from sayso.server.errors import Conflict
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Action, ActionKind, LogEntry, Project, TermKind, Upload, UploadStatus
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
        elif action.upload:
            ids = _undo_upload(project, action, ids)
        if _retire_unused(project, action) or action.kind in log.RETIRING:
            ids = list(project.rows.values_list("id", flat=True))
        log.recompute(project, ids, log.begin(project, ActionKind.UNDO, details={"action": action.pk}))
        if action.upload:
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
    writing.request_inferences(project)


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
        rows.filter(upload__status=UploadStatus.UNDONE).exclude(pk__in=held).filter(checks=None).only("id").delete()
        left += rows.values_list("id", flat=True)
    return left


def _retire_unused(project: Project, undone: Action) -> bool:
    """Take back the names that only undone actions have used, and merges into them. Did anything change?"""
    gone = project.actions.filter(undone=True, kind__in=log.ANSWERING).select_related("upload")
    brought = {key for action in gone for key in _brought_by(action)}
    if undone.kind == ActionKind.EDIT and brought.isdisjoint(_used_by(project, undone)):
        return False
    merges = {one: from_json(Merge, one.details) for one in project.actions.filter(kind__in=log.RETIRING, undone=False)}
    merged, before = {merge.source for merge in merges.values()}, project.vocabulary
    brought &= {term.key for term in before.terms if not term.retired or term.key in merged}
    since, changed = _first_uses(project, brought), False
    for action, merge in sorted(merges.items(), key=lambda item: item[0].pk):
        unused, name = brought - since.keys(), project.vocabulary.term(merge.kind, merge.source).name
        is_free = merge.source in unused or not project.vocabulary.find(merge.kind, name, former=False)
        if (merge.target or merge.source) in unused and is_free:
            if merge.source not in unused:
                _bring_back(project, merge)
            action.undone = True
        elif any(key in brought and since.get(key, math.inf) > action.pk for key in (merge.source, merge.target or "")):
            action.details = to_json(replace(merge, one_sided=True))
            if merge.target and merge.source not in unused:
                since[merge.target] = min(since.get(merge.target, math.inf), max(action.pk, since.get(merge.source, 0)))
        if action.undone or action.details != to_json(merge):
            action.save()
            changed = True
    unused = brought - since.keys() - {merge.source for action, merge in merges.items() if not action.undone}
    kept = tuple(
        replace(one, retired=True, merged_into=None) if one.key in unused else one for one in project.vocabulary.terms
    )
    is_empty = all(term.retired for term in kept) and all(action.undone for action in merges)
    task = "" if is_empty and _forget_task(project) else before.task
    writing.set_vocabulary(project, replace(before, terms=kept, task=task))
    return changed or bool(unused)


def _brought_by(action: Action) -> set[str]:
    introduced = action.upload.introduced if action.upload else action.details
    return {*introduced.get("labels", ()), *introduced.get("categories", ())}


def _used_by(project: Project, action: Action) -> set[str]:
    """A list of labels says "absent" of every label that there is, which is no use of them."""
    given = {key for one in action.entries.values_list("answers", flat=True).distinct() for key in one.values() if key}
    return given.union(_brought_by(action), action.asked if project.task == Task.REVIEW else ())


def _first_uses(project: Project, keys: set[str]) -> dict[str, float]:
    """For those that a standing action or a version has, the id of the first such action."""
    since: dict[str, float] = {}
    for action in project.actions.filter(undone=False, kind__in=log.ANSWERING).select_related("upload").order_by("id"):
        if len(since) == len(keys):
            break
        since = dict.fromkeys(keys & _used_by(project, action), action.pk) | since
    learnt = (of_kind for one in project.versions.values_list("term_keys", flat=True) for of_kind in one.values())
    return {key: math.inf for of_kind in learnt for key in keys.intersection(of_kind.values())} | since


def _forget_task(project: Project) -> bool:
    """Whether it came with an upload that has been undone. If a person sets it again, it is hers."""
    bringers = [one for one in project.uploads.filter(status=UploadStatus.UNDONE) if one.introduced.get("task")]
    for upload in bringers:
        upload.introduced["task"] = False
        upload.save()
    return bool(bringers)
