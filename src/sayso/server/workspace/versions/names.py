"""A version answers in the names that it learnt. The project may have changed them since."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sayso.errors import Message
from sayso.schema import Finding, Label, Prediction, Task
from sayso.server.workspace.models import TermKind, Version
from sayso.text.wording import listed, quoted


def bind(version: Version) -> bool:
    """Tie the names that stand for nothing yet to the project's terms. Did any find one?"""
    vocabulary, before = version.project.vocabulary, version.term_keys
    version.term_keys = {kind.value: {} for kind in TermKind}
    for kind, name in _names(version):
        earlier = before.get(kind, {}).get(name)
        if key := earlier if vocabulary.present(kind, earlier) else vocabulary.find(kind, name) or earlier:
            version.term_keys[kind][name] = key
    version.save(update_fields=["term_keys"])
    return version.term_keys != before


def present_name(version: Version, kind: TermKind, name: str) -> str:
    key = version.key_now(kind, name)
    return version.project.vocabulary.term(kind, key).name if key else name


def present_label(version: Version, label: Label) -> Label:
    category, name = label
    return category and present_name(version, TermKind.CATEGORY, category), present_name(version, TermKind.LABEL, name)


def in_present_names(version: Version, prediction: Prediction) -> Prediction:
    renamed = ((one, present_label(version, (one.category, one.label))) for one in prediction.labels)
    return replace(prediction, labels=tuple(replace(one, category=now[0], label=now[1]) for one, now in renamed))


def metrics_in_present_names(version: Version) -> dict[str, Any] | None:
    """For "right when tested". What has been merged since was never tested as one, and is left without a figure."""
    if not version.metrics:
        return None
    now = {(kind, name): present_name(version, kind, name) for kind, name in _names(version)}

    def renamed(kind: TermKind, name: str) -> str:
        present = now.get((kind, name), name)
        is_question = kind is TermKind.CATEGORY or version.task != Task.REVIEW
        is_merged = is_question and sum(one is kind and other == present for (one, _), other in now.items()) > 1
        return f"{name} (before the merge)" if is_merged else present

    def scores(stored: Mapping[str, Any]) -> dict[str, Any]:
        if not stored.get("confusion"):
            return dict(stored)
        labels = [renamed(TermKind.LABEL, name) for name in stored["confusion"]["labels"]]
        of_labels = {renamed(TermKind.LABEL, name): one for name, one in stored["labels"].items()}
        return {**stored, "labels": of_labels, "confusion": {**stored["confusion"], "labels": labels}}

    categories = {
        renamed(TermKind.CATEGORY, name): scores(one) for name, one in version.metrics.get("categories", {}).items()
    }
    return scores(version.metrics) | ({"categories": categories} if categories else {})


def mismatches(version: Version) -> list[Finding]:
    """Where the version's names are not the project's."""
    project, findings = version.project, []
    if version.schema is None or version.task != project.task:
        return []
    if strange := [name for kind, name in _names(version) if not version.key_now(kind, name)]:
        template = (
            "Version {number} answers with names that the project does not have: {names}. The dashboard and the "
            "insights leave those answers out. To see them, add the names in the settings."
        )
        message = Message(template, number=version.number, names=listed(map(quoted, strange)))
        findings.append(Finding("names-not-in-project", "warning", message))
    if version.imported and (missed := set(project.vocabulary.questions.values()) - version.questions_now()):
        template = "Version {number} has not learnt these, and never answers them: {names}."
        message = Message(template, number=version.number, names=listed(map(quoted, sorted(missed))))
        findings.append(Finding("names-not-in-model", "warning", message))
    present = ((name, present_name(version, kind, name)) for kind, name in _names(version))
    if changes := [f"{quoted(name)} is now {quoted(now)}" for name, now in present if name != now]:
        template = (
            "Version {number} answers here, in labelled files and through the API in the names that it learnt, so "
            "that programs keep working: {changes}. A version that you train now has the new ones."
        )
        findings.append(Finding("renamed", "notice", Message(template, number=version.number, changes=listed(changes))))
    return findings


def _names(version: Version) -> Iterator[tuple[TermKind, str]]:
    if schema := version.schema:
        yield from ((TermKind.CATEGORY, name) for name in schema.categories)
        yield from ((TermKind.LABEL, name) for name in schema.labels)
