"""The form of proposed categories."""

import pytest

from sayso.schema import Category, Task
from sayso.serialization import to_json
from sayso.server.workspace.insights.proposals import Proposal, ProposedCategory

ADOPT = "/projects/shop/categories/adopt"


@pytest.fixture
def form(project, upload):
    upload("text", ["Too tight"], ["Too dear"], split="unlabelled")
    proposed = [ProposedCategory(name, f"{name}s", (f"<b>{name}</b>",), 1) for name in ("size", "fit", "price")]
    job = project.jobs.create(
        kind="discover", status="done", result=to_json(Proposal(Task.REVIEW, 2, 0, tuple(proposed)))
    )
    fields = {"job": job.pk, "task": "review"}
    for at, one in enumerate(proposed):
        fields |= {f"name{at}": one.name, f"description{at}": one.description, f"choice{at}": "keep"}
    return fields


def test_renaming_merging_dropping_and_adding(project, form, ann):
    assert "&lt;b&gt;fit" in ann.get("/projects/shop/categories").text
    ann.post(ADOPT, form | {"choice0": "1", "name1": "Sizing", "choice2": "drop", "added": "zips: a zip\r\n\r\nsmell"})
    project.refresh_from_db()
    assert project.vocabulary.described == (
        Category("Sizing", "fits, sizes", ("<b>fit</b>", "<b>size</b>")),
        Category("zips", "a zip"),
        Category("smell"),
    )
    assert project.labels == ["negative", "neutral", "positive"]
    assert "Training a first model" in ann.get("/projects/shop/insights").text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"choice0": "1", "choice1": "drop"}, "which is not kept"),
        ({"name2": " "}, "The name is empty"),
        ({"name2": "none"}, "Choose another name"),
        ({"description0": "x" * 2000}, "Shorten it"),
        ({"task": "multi-class", "choice0": "drop", "choice1": "drop", "choice2": "drop"}, "only one class"),
        ({"job": 0}, "proposed afresh"),
    ],
)
def test_a_mistake_adds_nothing_and_loses_nothing_that_was_typed(project, form, ann, change, words):
    page = ann.post(ADOPT, form | {"added": "my own"} | change).text
    assert words in page and "my own</textarea>" in page
    project.refresh_from_db()
    assert (project.task, project.terms, project.versions.count()) == ("", [], 0)
