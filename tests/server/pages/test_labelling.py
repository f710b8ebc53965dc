"""Forms sent from pages that have gone stale, and what the pages say of what they did."""

import html
import json
import re
from unittest import mock

import pytest
from django.core.files.base import ContentFile

from sayso.server.jobs import queue
from sayso.server.pages.views import history
from sayso.server.workspace.models import Project, TermKind
from sayso.server.workspace.queues import queues
from sayso.server.workspace.rows import editing, terms
from sayso.server.workspace.versions import archives, inferences, training, versions
from tests.server.projects import as_csv

SHOP, SAMPLE = "/projects/shop", "/projects/sample"
HTMX = {"HX-Request": "true"}


def form_of(page, form_id):
    """Its address, and what it sends as it stands."""
    form = re.search(f'<form id="{form_id}".*?</form>', page.text, re.DOTALL)[0]
    sent = [one for one in re.findall("<input [^>]*>", form) if 'type="hidden"' in one or " checked" in one]
    fields = [[html.unescape(re.search(f'{part}="([^"]*)"', one)[1]) for part in ("name", "value")] for one in sent]
    return re.search('action="([^"]*)"', form)[1], dict(fields)


@pytest.fixture
def waiting(seeded, run_jobs):
    """A row in Label next, in which the model finds a complaint about the fit."""
    inferences.add_texts(seeded, ["Far too tight, I could not get it on."])
    queues.start(seeded, "label-next")
    run_jobs()
    return seeded.rows.last().pk


def test_label_next_starts_from_what_a_person_confirmed(seeded, waiting, ann):
    ann.post(f"{SAMPLE}/rows/{waiting}/answer", {"question": "fit", "label": "2"})
    ann.post(*form_of(ann.get(f"{SAMPLE}/label-next"), "question"))
    entry = editing.get_row(seeded, waiting)
    assert (dict(entry.labels)["fit"], entry.unknown, entry.origin) == ("2", set(), "picked")
    assert f"label-next?row={waiting}" in ann.get(f"{SAMPLE}/label-next").text, "a way back"


def test_the_second_editor_of_a_text_is_shown_the_firsts_answer(seeded, waiting, ann, bo):
    (address, hers), (_, his) = (form_of(one.get(f"{SAMPLE}/label-next"), "question") for one in (ann, bo))
    ann.post(address, hers | {"answer:fit": "2"})
    refused = bo.post(address, his | {"answer:fit": "-1"}, follow=True)
    assert "ann set fit to 2" in refused.text and form_of(refused, "question")[1]["answer:fit"] == "2"
    for stale in ({"saw": ""}, {"saw": "1"}, {"unlisted": "1"}):
        reply = bo.post(f"{SAMPLE}/rows/{waiting}/answer", {"question": "fit", "label": "-1", **stale}, headers=HTMX)
        assert (reply.status_code, "ann set fit to 2" in reply.text) == (409, True)
    assert dict(editing.get_row(seeded, waiting).labels)["fit"] == "2"


def test_a_page_from_before_a_name_was_reused_writes_nothing(seeded, waiting, ann):
    address, form = form_of(ann.get(f"{SAMPLE}/label-next"), "question")
    terms.rename(seeded, TermKind.CATEGORY, "fit", "size")
    terms.add(seeded, TermKind.CATEGORY, "fit")
    assert "renamed or merged" in ann.post(address, form, follow=True).text
    assert editing.get_row(seeded, waiting).split == "unlabelled"


def test_marking_one_label_absent_confirms_no_other_guess(project, upload, entries, run_jobs, ann):
    rows = [(f"Ticket {n}: {words}", words.replace(" ", "|")) for n in range(10) for words in ("bug crash", "idea")]
    upload("text,tags", *rows, task="multi-label")
    version = training.start_training(project)
    inferences.add_texts(project, ["A bug and a crash"])
    run_jobs()
    versions.deploy(versions.get_version(project, version.number))
    run_jobs()
    row = entries()[-1]
    assert len(row.prediction.labels) == 2
    ann.post(f"{SHOP}/rows/{row.id}/answer", {"question": "crash", "label": "absent"})
    assert (entries()[-1].labels, entries()[-1].unknown) == (set(), {"bug", "idea"})
    ann.post(f"{SHOP}/rows/{row.id}/no-others", {"revision": entries()[-1].revision})
    assert entries()[-1].unknown == set()
    assert "Undid" in ann.post(f"{SHOP}/undo", follow=True).text and entries()[-1].unknown == {"bug", "idea"}


def test_undoing_an_answer_removes_the_class_that_it_made(project, upload, entries, ann):
    upload("text,label", ("Money back", "refund"), ("Cannot sign in", "login"))
    inferences.add_texts(project, ["Where is the parcel?"])
    address, form = form_of(ann.get(f"{SHOP}/label-next?row={entries()[-1].id}"), "question")
    ann.post(address, form | {"typed": "parcel", "is_new": "1"})
    assert "parcel" in Project.objects.get().labels
    ann.post(f"{SHOP}/undo")
    assert sorted(Project.objects.get().labels) == ["login", "refund"]


def test_confirming_several_says_how_many_changed(seeded, waiting, ann):
    labelled = list(seeded.rows.exclude(pk=waiting).values_list("id", flat=True)[:3])
    page = ann.post(f"{SAMPLE}/rows", {"change": "confirm", "row": labelled}, follow=True).text
    assert "Nothing changed in 3 texts" in page and "Confirmed the" not in page
    assert "answers in 1 text." in ann.post(f"{SAMPLE}/rows", {"change": "confirm", "row": waiting}, follow=True).text


def test_a_preview_shows_what_changes_and_a_stale_one_adds_nothing(project, upload, entries, ann):
    upload("text,label", ("Too small", "fit"), ("Too costly", "price"))
    file = as_csv("text,label", ("Too small", "price"), ("Too costly", "price"), ("Came late", "delivery"))
    preview = ann.post(f"{SHOP}/uploads/new", {"file": file}, follow=True)
    facts = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", preview.text))
    assert facts.items() >= {"Texts added": "1", "Matched with texts here": "2", "Labels changed": "1"}.items()
    assert facts["New labels"] == "delivery"
    upload("text,label", ("Too costly", "fit"))
    assert "Nothing was added" in ann.post(*form_of(preview, "choices"), follow=True).text
    assert len(entries()) == 2


def test_a_file_of_texts_alone_is_offered_the_unlabelled_pool(project, upload, entries, ann):
    upload("text,topic", ("It broke.", "quality"), ("Too dear.", "price"), split="train")
    preview = ann.post(f"{SHOP}/uploads/new", {"file": as_csv("text", ("It came a week late.",))}, follow=True)
    address, form = form_of(
        ann.get(html.unescape(re.search('href="([^"]*split=unlabelled)', preview.text)[1])), "choices"
    )
    ann.post(address, form | {"split": "unlabelled"})
    assert [entry.split for entry in entries()] == ["train", "train", "unlabelled"]


def test_a_training_that_starts_while_the_history_is_drawn_is_not_left_as_queued(seeded, ann):
    version, figures = training.start_training(seeded), history._figures

    def claimed_meanwhile(evaluation):
        queue.claim(version.jobs.get(), "tests/runner/claim")
        return figures(evaluation)

    with mock.patch.object(history, "_figures", claimed_meanwhile):
        poll = re.search(r'hx-get="([^"]*/jobs/[^"]*)', ann.get(f"{SAMPLE}/models").text)[1]
    assert "job-ended" in ann.get(poll).headers["HX-Trigger"]


def test_a_stale_roll_back_deploys_nothing(seeded, review_model, ann):
    for _ in range(2):
        versions.deploy(archives.import_folder(seeded, review_model))
    assert "Nothing changed" in ann.post(f"{SAMPLE}/models/roll-back", {"to": 1}, follow=True).text
    assert Project.objects.get().deployed.number == 3


def test_a_model_with_other_categories_is_warned_of(project, upload, review_archive, ann):
    upload("text,food,service", ("Tasty", "1", ""), ("Rude", "", "-1"))
    for path, form in (("import", {"file": ContentFile(review_archive, "model.zip")}), ("1/deploy", {})):
        page = ann.post(f"{SHOP}/models/{path}", form, follow=True).text
        assert "names that the project does not have" in page and "never answers them" in page


def test_evidence_is_marked_and_each_page_says_whose_labels_it_counts(seeded, run_jobs, ann):
    run_jobs()
    terms.rename(seeded, TermKind.CATEGORY, "fit", "size")
    results = ann.post(f"{SAMPLE}/inference/predict", {"texts": "Far too tight.", "version": 1}).text
    assert "<mark>Far too tight" in results and "in the names that it learnt" in results
    dashboard = ann.get(f"{SAMPLE}?category=size").text
    assert "<mark>" in dashboard and "the labels that people confirmed" in dashboard
    assert "count what version 1 says" in ann.get(f"{SAMPLE}/insights").text


def test_a_finding_links_to_its_texts(project, upload, run_jobs, ann):
    others = [(f"Ticket {n}: {words}", words) for n in range(15) for words in ("refund", "login")]
    upload("text,label", *others, ("Twice over", "refund"), ("Twice over", "login"))
    training.start_training(project)
    run_jobs()
    links = re.findall('href="([^"]*)">Show the texts', ann.get(f"{SHOP}/models/1").text)
    pages = [ann.get(html.unescape(link)).text for link in links]
    assert any(page.count("Twice over") == 2 and "Ticket" not in page for page in pages)


def test_a_queued_job_refreshes_its_page_when_it_starts(seeded, ann):
    job = seeded.jobs.get()
    assert ann.get(f"{SAMPLE}/jobs/{job.pk}?status=queued").status_code == 200
    seeded.jobs.update(status="running")
    assert "job-ended" in json.loads(ann.get(f"{SAMPLE}/jobs/{job.pk}?status=queued").headers["HX-Trigger"])


@pytest.mark.parametrize("search", ["x" * 60_000, "ﷺ" * 900, "a b " * 300], ids=len)
def test_a_very_long_search_is_refused(project, ann, search):
    reply = ann.get(SHOP, {"search": search})
    assert (reply.status_code, "the limit is 1,000" in reply.text) == (400, True)
    assert ann.get(SHOP, {"search": " ".join(f"{chr(0x4E00 + n)}'" for n in range(330))}).status_code == 200


def test_a_title_in_any_script_gives_a_name_of_its_own(ann):
    for title in ("신발 리뷰", "商品评论"):
        ann.post("/projects", {"title": title})
    assert set(Project.objects.values_list("name", flat=True)) == {"sinbal-libyu", "shangpinpinglun"}
