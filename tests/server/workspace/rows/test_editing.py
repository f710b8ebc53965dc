import itertools

import pytest

from sayso import SaysoError
from sayso.schema import labels_of
from sayso.server.accounts import keys
from sayso.server.errors import Conflict, NotFound
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.rows import editing, log, search, terms, undoing
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import inferences

pytestmark = pytest.mark.database

CATEGORY, LABEL = TermKind


@pytest.fixture
def pool_row(project, upload, entries):
    upload("text,fit,price", ("Too small", "-1", ""), ("A bargain", "", "1"))
    inferences.add_texts(project, ["Snug and cheap", "TOO  SMALL", " "])
    [entry] = entries(split="unlabelled")
    return entry.id


def test_confirming_one_cell_leaves_the_others_unknown(project, pool_row):
    entry = editing.correct(project, pool_row, {"fit": "1"})
    assert (entry.split, entry.labels, entry.unknown) == ("train", {("fit", "1")}, {"price"})
    entry = editing.correct(project, pool_row, {"price": "NONE"})
    assert (entry.labels, entry.unknown) == ({("fit", "1")}, set())
    entry = editing.correct(project, pool_row, {"fit": None, "price": None})
    assert (entry.split, entry.labels, entry.unknown) == ("unlabelled", set(), {"fit", "price"})


@pytest.mark.parametrize("cells", [{"fit": "7"}, {"colour": "1"}, {"label": "1"}])
def test_a_correction_outside_the_schema_changes_nothing(project, pool_row, cells):
    with pytest.raises(SaysoError):
        editing.correct(project, pool_row, {"price": "1", **cells})
    assert editing.get_row(project, pool_row).split == "unlabelled"


def test_a_stale_correction_is_refused_with_the_other_persons_answer(project, pool_row):
    project.actor = "ann"
    editing.correct(project, pool_row, {"fit": "1"}, saw={"fit": None})
    with pytest.raises(Conflict, match="ann set fit to 1"):
        editing.correct(project, pool_row, {"price": "1", "fit": "-1"}, saw={"price": None, "fit": None})
    assert editing.get_row(project, pool_row).labels == {("fit", "1")}
    editing.correct(project, pool_row, {"fit": "1", "price": "-1"}, saw={"fit": None, "price": None})  # they agree


def test_taking_back_one_of_several_labels_leaves_the_others(project, upload, entries):
    upload("text,tags", ("one", "bug|crash"), ("two", "idea"), task="multi-label")
    entry = editing.correct(project, entries()[0].id, {"crash": None})
    assert (entry.labels, entry.unknown, entry.split) == ({(None, "bug")}, {"crash"}, "train")


@pytest.mark.parametrize(
    ("task", "question", "answer"),
    [("multi-class", "fit", "1"), ("review", "fit", "1"), ("multi-label", "1", "present")],
)
def test_taking_back_and_relabelling_leaves_a_test_row_in_test(project, upload, entries, task, question, answer):
    upload("text,fit", ("one", "1"), ("two", "-1"), task=task, split="test")
    row = entries()[0].id
    assert editing.correct(project, row, dict.fromkeys(project.schema.questions)).split == "unlabelled"
    assert editing.correct(project, row, {question: answer}).split == "test"


def test_confirming_invents_no_answer_for_a_category_that_the_model_never_learnt(seeded):
    terms.add(seeded, CATEGORY, "colour")
    row = seeded.rows.first().pk
    assert editing.confirm(seeded, [row]) == 0
    assert editing.get_row(seeded, row).unknown == {"colour"}
    with pytest.raises(Conflict, match="Version 1 has answered since"):
        editing.confirm(seeded, [row], version=7)


def test_undoing_a_keystroke_leaves_a_later_answer_and_the_history_tells_both(project, pool_row):
    project.actor = "ann"
    editing.correct(project, pool_row, {"fit": "1", "price": "1"})
    hers = undoing.last_edit(project)
    project.actor = "bo"
    editing.correct(project, pool_row, {"price": "-1"})
    undoing.undo(project, hers.pk)
    entry = editing.get_row(project, pool_row)
    assert (entry.labels, entry.unknown) == ({("price", "-1")}, {"fit"})
    assert [(step.action.who, step.action.kind, step.changes) for step in log.history(project, pool_row)] == [
        ("ann", "edit", [("fit", None, "1"), ("price", None, "1")]),
        ("bo", "edit", [("price", "1", "-1")]),
        ("bo", "undo", [("fit", "1", None)]),
    ]
    with pytest.raises(Conflict, match="undone already"):
        undoing.undo(project, hers.pk)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("staff horrible", [0]),
        ("DIDN’T", [1, 2]),
        ("didn't fit", [2]),
        ('"so horrible"', [0]),
        ('"staff horrible"', []),
    ],
)
def test_a_search_finds_words_in_any_order_with_either_apostrophe(project, entries, search, found):
    texts = ["the staff was so horrible", "I didn't like the staff", "It didn’t fit"]
    inferences.add_texts(project, texts)
    assert [entry.text for entry in entries(search=search)] == [texts[at] for at in found]
    assert entries(search=f"#{entries()[1].id}")[0].text == texts[1]


def test_another_project_cannot_reach_a_row(seeded, pool_row):
    with pytest.raises(NotFound):
        editing.correct(seeded, pool_row, {"fit": "1"})


def test_repeats_move_together_and_a_correction_moves_nothing(project, upload, entries):
    upload("text,label", ("Same", "a"), ("same ", "a"), ("Other", "b"))
    editing.move(project, [entries()[0].id], "test")
    editing.correct(project, entries()[0].id, {"label": "b"})
    assert [entry.split for entry in entries()] == ["test", "test", "train"]


def test_text_that_no_database_takes_is_kept_with_its_length(project, entries):
    inferences.add_texts(project, ["a\x00b\ud83dc 100%"])
    assert [entry.text for entry in entries(search="a\x00b")] == ["a\ufffdb\ufffdc 100%"]
    assert entries(search="a%c") == entries(search="a_b") == []


def test_confirming_takes_the_models_answer_and_keeps_what_a_person_said(seeded, run_jobs):
    inferences.add_texts(seeded, ["Arrived two weeks late and it is far too tight."])
    run_jobs()
    [entry] = search.find_rows(seeded, RowFilter(split="unlabelled")).entries
    assert entry.prediction.labels and not entry.labels and not entry.disagrees
    assert editing.correct(seeded, entry.id, {"price": "2"}).disagrees
    editing.confirm(seeded, [entry.id])
    confirmed = editing.get_row(seeded, entry.id)
    guessed = {label for label in labels_of(entry.prediction) if label[0] != "price"}
    assert (confirmed.labels, confirmed.unknown) == (guessed | {("price", "2")}, set())


def _fits(entry, wanted):
    labels = labels_of(entry.prediction) if wanted.inferred else entry.labels
    under = [label for category, label in labels if wanted.category in ("", category)]
    mentioned = wanted.label in under if wanted.label else bool(under) or not wanted.category
    if wanted.label == "NONE":
        mentioned = not under and (wanted.inferred or wanted.category not in entry.unknown)
    return (
        mentioned
        and wanted.search.lower() in entry.text.lower()
        and wanted.split in ("", entry.split)
        and (not wanted.disagrees or labels_of(entry.prediction) != entry.labels)
        and entry.confidence < (wanted.confidence_below or 2)
    )


def test_filters_agree_with_looking_at_every_row(seeded):
    terms.add(seeded, CATEGORY, "colour")
    everything = list(search.all_entries(seeded, RowFilter()))
    labelled = [{"category": c, "label": label} for c in ("", "fit", "colour") for label in ("", "-2", "NONE")]
    others = [
        {},
        {"split": "test"},
        {"search": "THE"},
        {"disagrees": True},
        {"confidence_below": 0.7},
        {"inferred": True},
    ]
    for first, second in itertools.product(labelled, others):
        wanted = RowFilter(**first, **second)
        expected = [entry.id for entry in everything if _fits(entry, wanted)]
        assert [entry.id for entry in search.find_rows(seeded, wanted, size=20).entries] == expected[:20], wanted
        assert search.count_rows(seeded, wanted) == min(len(expected), search.MAX_COUNTED + 1), wanted


@pytest.mark.parametrize("wanted", [RowFilter(), RowFilter(category="fit"), RowFilter(confidence_below=0.9)])
def test_pages_cover_the_rows_once_in_both_directions(seeded, wanted):
    pages = [search.find_rows(seeded, wanted, size=23)]
    while pages[-1].next:
        pages.append(search.find_rows(seeded, wanted, after=pages[-1].next, size=23))
    assert len(pages) > 1
    assert [entry for page in pages for entry in page.entries] == list(search.all_entries(seeded, wanted))
    for earlier, later in itertools.pairwise(pages):
        assert search.find_rows(seeded, wanted, before=later.previous, size=23) == earlier


@pytest.mark.parametrize(
    ("queues", "origin"), [([], "person"), (["label-next"], "picked"), (["label-next", "random"], "person")]
)
def test_a_row_that_was_picked_is_marked_so_wherever_it_is_labelled(project, upload, entries, client, queues, origin):
    upload("text,label", ("Refund me", "billing"), ("No signal", "outage"))
    upload("text", ("Hard to say",), split="unlabelled")
    row, headers = entries()[-1].id, {"Authorization": f"Bearer {keys.create_key(None)[1]}"}
    for queue in queues:
        project.queue_items.create(row_id=row, queue=queue)
    reply = client.patch(
        f"/api/v1/projects/shop/rows/{row}", {"labels": ["billing"]}, "application/json", headers=headers
    )
    assert reply.json()["origin"] == origin
