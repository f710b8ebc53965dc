import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from sayso.analysis.collection.corpus import Corpus
from sayso.schema import Prediction, Schema, Task
from sayso.server.weekly import checks, drift, options
from sayso.server.weekly.clock import Clock
from sayso.server.weekly.models import Alert
from sayso.server.weekly.news import Wording
from sayso.server.workspace.models import Inference
from sayso.server.workspace.queues import queues
from sayso.server.workspace.versions import archives, versions
from tests.server.weekly.feedback import charged_twice, dated, moths, ordinary_weeks


@pytest.fixture
def add(project, review_model, call, run_jobs):
    """Adds feedback to a watched project, does what is then due, and gives the alerts that this raised."""
    versions.deploy(archives.import_folder(project, review_model))
    options.set_options(project, watch=True, retrain_after=None)

    def add(items):
        before = project.alerts.count()
        call("POST", "/projects/shop/feedback", {"items": items}, status=201)
        run_jobs()
        Clock().start_due_jobs()
        run_jobs()
        assert not list(project.jobs.filter(status="failed").values_list("message"))
        return call("GET", "/projects/shop/alerts").json()["items"][before:]

    return add


@pytest.fixture
def no_issues(no_new_issues, monkeypatch):
    monkeypatch.setattr("sayso.server.workspace.insights.analysing.read_texts", lambda *_: "")
    monkeypatch.setattr("sayso.server.workspace.insights.analysing.count_issues", lambda *_: None)


@pytest.fixture
def no_new_issues(monkeypatch):
    monkeypatch.setattr("sayso.server.weekly.check_job.find_new", lambda *_: ([], set()))


def test_feedback_is_counted_once_and_the_same_words_on_another_day_are_another_review(project, call):
    def add(*items, **more):
        upload = call("POST", "/projects/shop/feedback", {"items": items, **more}, status=201).json()
        return upload["added"], upload["merged"]

    monday, tuesday = ({"text": "Great!", "date": f"2026-10-0{day}", "stars": 5, "id": day} for day in (5, 6))
    assert [add(monday), add(monday, tuesday)] == [(1, 0), (1, 1)]
    assert add(monday | {"text": "Great, at first."}, id_column="id") == (0, 1)


def test_an_issue_that_goes_on_is_told_once_and_erasing_its_texts_leaves_no_word(project, add, sample, call, ann):
    weeks = ordinary_weeks(sample, 8, 40)
    others = iter(weeks[6] + weeks[7])

    def within_reviews(sentences, week):
        return dated([f"{next(others)['text']} {sentence}" for sentence in sentences], week)

    assert add([item for week in weeks[:4] for item in week]) == []
    [issue] = add(weeks[4] + within_reviews(charged_twice(12), 4))
    assert issue["kind"] == "new-issue" and len(issue["quotes"]) == 3
    assert all(quote in " ".join(charged_twice(12)) for quote in issue["quotes"])

    [other] = add(weeks[5] + within_reviews(charged_twice(30, seed=1) + moths(15), 5))
    assert other["kind"] == "new-issue" and other["quotes"][0] in " ".join(moths(15))
    assert project.checks.latest("id").repeated == 1
    assert issue["quotes"][0] in ann.get("/projects/shop/weekly").text

    call("POST", "/projects/shop/erase", {"ids": issue["rows"]})
    left = str(list(Alert.objects.filter(pk=issue["id"]).values())) + call("GET", "/projects/shop/alerts").text
    assert not any(word in left.lower() for word in ("charge", "card", "twice", "billed"))


@pytest.mark.parametrize("is_late", [False, True])
def test_an_issue_is_found_before_the_last_week_of_a_first_export_and_in_a_late_one(project, add, sample, is_late):
    first, second, third = ordinary_weeks(sample, 3, 70)
    second += dated(charged_twice(30), 1)
    if is_late:
        assert add(first + third) == []
    [issue] = [one for one in add(second if is_late else first + second + third) if one["kind"] == "new-issue"]
    assert issue["quotes"][0] in " ".join(charged_twice(30))


@pytest.mark.parametrize(
    ("without", "title"),
    [("no_issues", "Complaints about price rose"), ("no_new_issues", "Rising issue: .*(expensive|worth).*")],
)
def test_a_rise_in_complaints_is_told_once(project, add, sample, request, without, title):
    request.getfixturevalue(without)
    weeks = ordinary_weeks(sample, 4, 100)
    dear = [f"Far too expensive for what you get, not worth {price} pounds." for price in range(20, 120)]
    assert add(weeks[0] + weeks[1]) == []
    [rise] = [one for one in add(weeks[2] + dated(dear[:40], 2)) if one["kind"] != "drift"]
    assert re.fullmatch(title, rise["title"]) and len(rise["rows"]) >= 40
    assert add(weeks[3] + dated(dear[40:], 3)) == [] and project.checks.latest("id").repeated


def test_ratings_without_a_text_are_not_counted_as_texts(project, add, sample, no_issues):
    for week in ordinary_weeks(sample, 2, 40):
        add(week + [item | {"text": "", "stars": 5} for item in week[:25]])
    check = project.checks.latest("id")
    assert (project.rows.count(), check.texts, check.earlier_texts) == (130, 40, 40)


def test_a_name_keeps_no_piece_of_an_address():
    texts = ["Write to zora.quill@example.com about the refund", "No refund, for example"]
    wording = Wording(Corpus(Schema(Task.MULTI_LABEL, ()), [Prediction(at, one, ()) for at, one in enumerate(texts)]))
    assert wording.masked("Zora quill refund") == "•••• ••••• refund"


def test_drift_is_shown_told_once_and_leads_to_the_texts_to_label(project, add, sample, no_issues, call, ann):
    usual, more = ordinary_weeks(sample, 2, 60)
    foreign = [f"Der Drucker in Zimmer {number} zeigt wieder einen Papierstau an." for number in range(60)]
    assert add(usual) == [] and call("GET", "/projects/shop/weekly").json()["drift"]["status"] == "steady"
    assert [one["kind"] for one in add(more + dated(foreign[:30], 1))] == ["drift"]
    assert add(dated(foreign[30:], 2)) == []
    assert "Papierstau" in ann.get("/projects/shop/weekly").text
    ann.post("/projects/shop/weekly/label-unusual")
    project.refresh_from_db()
    assert {entry.text for _, entry in queues.waiting(project, "label-next")} == set(foreign[30:])

    Inference.objects.update(novelty=None)
    assert "Drift is not measured" in ann.get("/projects/shop/weekly").text


def test_feedback_uploaded_to_a_watched_project_leads_to_its_checks(project, add, ann):
    file = SimpleUploadedFile("week.csv", b"text,date\nThe zip broke at once.,2026-10-05\n")
    ann.post("/projects/shop/uploads/new", {"file": file, "split": "unlabelled"})
    answer = ann.post(f"/projects/shop/uploads/{project.uploads.get().pk}/apply", {"split": "unlabelled"})
    assert answer.url == "/projects/shop/weekly"


def test_a_few_unusual_texts_are_no_drift():
    assert not any(drift.is_drift(*counts) for counts in [(0, 20), (4, 20), (1_200, 10_000)])
    assert drift.is_drift(8, 20) and drift.is_drift(1_600, 10_000)


def test_a_batch_is_checked_at_once_and_a_trickle_once_a_day(project, add, sample, no_issues):
    [week] = ordinary_weeks(sample, 1, 60)
    for items in (week[:25], week[25:50], week[50:]):
        add(items)
    project.refresh_from_db()
    assert project.checks.count() == 2 and not checks.is_due(project)
    project.checks.update(created=F("created") - timedelta(days=1))
    assert checks.is_due(project)
