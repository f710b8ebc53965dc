from datetime import timedelta
from unittest import mock

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from sayso.server.errors import Conflict, NotFound
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.queues import queues, suggesting
from sayso.server.workspace.rows import editing, terms
from sayso.server.workspace.versions import inferences, training

pytestmark = pytest.mark.database

WORDS = {"billing": "refund the invoice", "login": "password is locked"}


@pytest.fixture
def mislabelled(project, upload, entries):
    """The ids of two rows about billing that are labelled login, among forty right ones."""
    right = [(f"Ticket {n}: {words}", topic) for n in range(20) for topic, words in WORDS.items()]
    upload("text,topic", *right, *((f"Wrong {name}: {WORDS['billing']}", "login") for name in ("one", "two")))
    return [entry.id for entry in entries(search="wrong")]


@pytest.fixture
def filled(project, run_jobs):
    def fill(queue):
        job = queues.start(project, queue)
        assert queues.start(project, queue) == job
        run_jobs()
        job.refresh_from_db()
        assert job.status == "done", job.message
        return queues.waiting(project, queue, limit=200)

    return fill


def test_a_mistake_is_accepted_or_dismissed_for_good(project, mislabelled, filled):
    (first, _), (second, _) = filled("mistakes")
    assert ({first.row_id, second.row_id}, queues.suggestion(project, first)) == (set(mislabelled), ["billing"])
    assert queues.accept(project, first.pk).labels == {(None, "billing")}
    queues.dismiss(project, second.pk)
    with pytest.raises(NotFound):
        queues.accept(project, second.pk)
    assert filled("mistakes") == []


def test_rows_that_change_during_the_search_or_move_to_test_are_left_alone(project, mislabelled, filled):
    search = suggesting.likely_mistakes

    def corrected_meanwhile(*arguments, **options):
        editing.correct(project, mislabelled[0], {"topic": "billing"})
        return search(*arguments, **options)

    with mock.patch.object(suggesting, "likely_mistakes", corrected_meanwhile):
        assert [entry.id for _, entry in filled("mistakes")] == mislabelled[1:]
    editing.move(project, [mislabelled[1]], "test")
    assert queues.size(project, "mistakes") == 0


def test_labelling_can_start_with_no_labels_and_no_model(project, filled):
    with pytest.raises(Conflict, match="no unlabelled rows"):
        queues.start(project, "label-next")
    inferences.add_texts(project, [f"Ticket {n}: {words}" for n in range(60) for words in WORDS.values()])
    found = filled("label-next")
    assert len(found) == suggesting.ROWS_TO_LABEL and not any(entry.prediction for _, entry in found)
    queues.dismiss(project, found[0][0].pk)
    assert found[0][1].id not in [entry.id for _, entry in filled("label-next")]


def test_the_newest_model_picks_and_guesses_before_any_is_deployed(project, mislabelled, filled, run_jobs):
    training.start_training(project)
    run_jobs()
    inferences.add_texts(project, ["Please refund the invoice", "Something else entirely"])
    (unsure, _), (sure, _) = filled("label-next")
    assert (unsure.row.text, inferences.running(project)) == ("Something else entirely", None)
    entry = queues.accept(project, sure.pk)
    assert (entry.labels, entry.split, queues.size(project, "label-next")) == ({(None, "billing")}, "train", 1)
    assert entry.origin == "picked"


def test_a_rename_keeps_the_likely_mistakes_and_the_dismissals(project, upload, filled):
    right = [
        (f"Review {n}: {words}", label, "") for n in range(25) for words, label in (("tight", "bad"), ("snug", "good"))
    ]
    upload("text,fit,price", *right, ("Cheap", "", "good"), *((f"Review {name}: tight", "good", "") for name in "ab"))
    found = [item for item, entry in filled("mistakes") if "tight" in entry.text]
    queues.dismiss(project, found[0].pk)
    terms.rename(project, TermKind.CATEGORY, "fit", "size")
    terms.rename(project, TermKind.LABEL, "bad", "poor")
    assert queues.accept(project, found[1].pk).labels == {("size", "poor")}
    assert found[0].row_id not in [entry.id for _, entry in filled("mistakes")]


def test_two_editors_are_handed_different_texts_until_one_has_been_away(project, filled):
    inferences.add_texts(project, ["It is too tight", "It came late", "It was cheap"])
    first, second, third = (item for item, _ in filled("label-next"))
    ann, bo = (User.objects.create_user(name).pk for name in ("ann", "bo"))

    def handed(user):
        return queues.hand_out(project, "label-next", user)[0]

    assert [handed(user) for user in (ann, bo, ann, bo)] == [first, second, first, second]
    queues.dismiss(project, second.pk)
    assert handed(bo) == third
    project.queue_items.update(handed=timezone.now() - timedelta(hours=1))
    assert [handed(bo), handed(ann)] == [first, third]
    queues.dismiss(project, third.pk)
    assert handed(ann) == first
