"""The first answer, questions and checks, on a raw export."""

import csv
import itertools
import json
import random

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from sayso.analysis.records import to_dict
from sayso.api.pipeline import analyse
from sayso.embedding.index import PhraseIndex
from sayso.server.workspace import seeding
from sayso.server.workspace.insights import indexing, live_insights, proposals
from sayso.server.workspace.models import Project
from tests.server.api.conftest import call  # noqa: F401
from tests.server.projects import add_rows
from tests.server.weekly.feedback import charged_twice

P, TAG = "/projects/shop", "ecurity tag"
_WORDINGS = "They left the security tag on my {}.", "The security tag is stuck on the {}.", "Security tag ruined my {}."
_THINGS = "coat", "shirt", "jeans", "jumper", "dress", "jacket", "skirt", "scarf"


@pytest.fixture
def export(sample, tmp_path):
    reviews = random.Random(0).sample(list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines())), 130)
    rows = [(one["stars"], one["text"]) for one in reviews] + [("3", "n/a")] * 3 + [("5", "")] * 12
    rows += [("1", wording.format(thing)) for wording, thing in itertools.product(_WORDINGS, _THINGS)]
    with (path := tmp_path / "shop.csv").open("w", encoding="utf-8", newline="") as file:
        dated = ((f"2026-{1 + n % 4:02}-{1 + n % 27:02}", *row) for n, row in enumerate(rows))
        csv.writer(file).writerows([("date", "stars", "review"), *dated])
    return path


@pytest.fixture
def insights(call, run_jobs):  # noqa: F811
    def settled():
        call("GET", f"{P}/insights")
        run_jobs()
        found = call("GET", f"{P}/insights", status=200).json()
        assert found["themes_job"] is None and "themes-unavailable" not in {one["code"] for one in found["findings"]}
        return found

    return settled


@pytest.fixture
def shop(built_once, export, insights):
    """With its first answer."""
    return built_once("shop", lambda: seeding.project_for_file(export) and insights())


def _tags(found):
    return next(one for one in found["issues"] if TAG in one["name"])


def _check(call, shop, issue):  # noqa: F811
    texts = dict(shop.rows.values_list("id", "text"))
    answers = [{"row": row, "yes": TAG in texts[row]} for row in [*issue["rows"][:2], *issue["check_next"][:8]]]
    body = {"name": issue["name"], "answers": answers}
    return call("POST", f"{P}/insights/checks", body, status=201).json()["items"]


def test_the_first_answer_has_the_command_lines_figures(export, insights, call):  # noqa: F811
    shop = seeding.project_for_file(export)
    assert call("GET", f"{P}/insights", status=409).json()["error"]["message"].startswith("Job ")
    ours, theirs = insights(), json.loads(json.dumps(to_dict(analyse(export))))

    def figures(found):
        issues = [(one["name"], one["count"], one["low"], one["high"]) for one in found["issues"]]
        return found["rows"], issues, found["topics"], found["shares"], found["rating_trend"]

    assert figures(ours) == figures(theirs) and ours["rows"] == 154 and _tags(ours)["count"] >= 20
    assert seeding.project_for_file(export) == shop and Project.objects.count() == shop.uploads.count() == 1
    export.write_text(export.read_text(encoding="utf-8") + "2026-05-01,5,One more.\n", encoding="utf-8")
    assert seeding.project_for_file(export) == shop and shop.rows.count() == 170


def test_an_issue_keeps_its_name_and_answers_and_only_new_texts_are_embedded(shop, insights, call, monkeypatch):  # noqa: F811
    first = insights()
    checks = _check(call, shop, _tags(first))
    assert call("GET", f"{P}/insights/checks").json()["items"] == checks and checks[0]["who"].startswith("the key")

    embedded, embed = [], PhraseIndex.of
    monkeypatch.setattr(PhraseIndex, "of", lambda words, *more: embedded.extend(words) or embed(words, *more))
    add_rows(shop, "text,date,stars", *((text, "2026-05-10", 1) for text in charged_twice(25)), split="unlabelled")
    later = insights()
    assert {one.text for one in embedded if one.text} == set(charged_twice(25))
    assert (_tags(later)["name"], _tags(later)["checked"]) == (_tags(first)["name"], len(checks))
    assert any(
        one["count"] >= 20 and one["name"].lower() in " ".join(charged_twice(25)).lower() for one in later["issues"]
    )

    call("POST", f"{P}/insights/checks/{checks[0]['id']}/undo", status=204)
    assert _tags(insights())["checked"] == len(checks) - 1


def test_a_question_learns_from_answers_which_become_labels_when_it_is_tracked(shop, insights, call, ann):  # noqa: F811
    def ask(question):
        return call("POST", f"{P}/ask", {"questions": [question]}, status=200).json()["issues"][0]

    themes, question = {one["topic"] for one in insights()["topics"]}, "<b>security tag</b> was left on"
    before = ask(question)
    assert 15 <= before["count"] <= 24 and ask("the rocket exploded on the launch pad")["count"] == 0
    checks = _check(call, shop, before)
    after = ask(question)
    assert after["checked"] == len(checks) and after["high"] - after["low"] < before["high"] - before["low"]
    page = ann.get(f"{P}/insights/issue", {"name": question}).text
    assert "&lt;b&gt;security" in page and "<b>security" not in page
    assert ann.get(f"{P}/insights/texts", {"theme": question}).text.count("<mark>") == after["count"]
    assert "Cannot look for" in ann.get(f"{P}/insights/issue", {"name": "?"}).text

    call("POST", f"{P}/insights/categories", {"name": question}, status=200)
    assert {one["topic"] for one in insights()["topics"]} == {*themes, question}
    assert ask(question)["checked"] == len(checks)

    def row(check):
        return call("GET", f"{P}/rows/{check['row']}").json()

    for check in checks:
        assert row(check)["labels"] == [{"category": question, "label": "negative"}] * check["yes"]
        assert question not in row(check)["unknown"]
    call("POST", f"{P}/insights/checks/{checks[0]['id']}/undo", status=204)
    assert row(checks[0])["split"] == "unlabelled" and question in call("GET", P).json()["categories"]


def test_erased_texts_leave_no_phrase_in_any_table_or_cache(shop, insights, call):  # noqa: F811
    issue = _tags(insights())
    _check(call, shop, issue)
    call("POST", f"{P}/ask", {"questions": ["it was too tight"]}, status=200)
    ids = list(shop.rows.filter(text__contains=TAG).values_list("id", flat=True))
    call("POST", f"{P}/erase", {"ids": ids})
    tables = apps.get_app_config("workspace").get_models()
    stored = str(
        [
            [bytes(one) if isinstance(one, memoryview) else one for one in row]
            for table in tables
            for row in table.objects.values_list()
        ]
    )
    assert "security" not in stored.lower()
    assert not indexing._loaded.cache_info().currsize and not live_insights._predictions.cache_info().currsize
    assert "security" not in str(insights()).lower()


def test_a_dropped_or_renamed_theme_is_not_offered_again(shop, insights, call, run_jobs):  # noqa: F811
    def proposed():
        job = call("POST", f"{P}/discover", status=202).json()
        run_jobs()
        return call("GET", f"{P}/jobs/{job['id']}").json()["result"]["categories"]

    renamed, dropped, *others = proposed()
    kept = {"name": "mine", "description": renamed["description"]}
    call("POST", f"{P}/descriptions", {"categories": [kept], "dropped": [dropped["name"]]}, status=200)
    assert others and proposed() == others


def test_the_first_answers_themes_are_edited_afterwards_and_the_issues_stay(shop, insights, ann, run_jobs):
    first, job = insights(), proposals.latest_job(shop)
    offered = proposals.proposal_of(job).categories
    assert {one.name for one in offered} == {one["topic"] for one in first["topics"]}
    form = {"job": job.pk, "task": "review"}
    for at, one in enumerate(offered):
        form |= {f"name{at}": one.name, f"description{at}": one.description, f"choice{at}": "keep"}
    ann.post(f"{P}/categories/adopt", form | {"name0": "mine", "choice1": "drop"})
    run_jobs()
    later = insights()
    assert {one["topic"] for one in later["topics"]} == {"mine", *(one.name for one in offered[2:])}
    assert _tags(later)["rows"] == _tags(first)["rows"] and 'name="name0"' not in ann.get(f"{P}/categories").text


def test_titles_are_read_and_a_disliked_column_gives_the_tone(project, ann, run_jobs):
    lines = [
        "title,liked,disliked",
        *(f"Stay number {n} here,The breakfast on day {n},The lift on floor {n}" for n in range(12)),
    ]
    file = SimpleUploadedFile("hotel.csv", "\n".join(lines).encode())
    preview = ann.post(f"{P}/uploads/new", {"file": file}, follow=True).text
    assert "title, liked, disliked" in preview
    assert ann.post(f"{P}/uploads/{project.uploads.get().pk}/apply", {"split": "unlabelled"}).url == f"{P}/insights"
    ann.get(f"{P}/insights")
    run_jobs()
    project.refresh_from_db()
    index = indexing.index_of(project, live_insights.bare_corpus(project))
    tones = dict(zip(index.strings, index.tones.argmax(axis=1).tolist(), strict=True))
    assert (tones["The lift on floor 3"], tones["The breakfast on day 3"]) == (0, 2) and "Stay number 3 here" in tones


def test_too_few_texts_are_told_and_no_job_is_started_over_and_over(project, upload, ann, run_jobs):
    upload("text", ["Too tight"], ["Too dear"], split="unlabelled")
    ann.get(f"{P}/insights")
    run_jobs()
    assert "at least 10 different texts" in ann.get(f"{P}/insights").text and project.jobs.count() == 1
