from unittest import mock

import pytest
from django.conf import settings

from sayso import SaysoError
from sayso.schema import Task
from sayso.server.errors import Conflict
from sayso.server.jobs import child, queue
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import search
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import archives, comparing, predicting, snapshots, training, versions

pytestmark = pytest.mark.database

TOPICS = {"billing": "invoice charge refund", "outage": "down offline error", "login": "password locked account"}


def _tickets(joined=False):
    for n in range(20):
        for topic, words in TOPICS.items():
            text = f"Ticket {n}: {words.split()[n % 3]} {words.split()[n % 2]}"
            yield (f"{text} urgent", f"{topic}|urgent") if joined and n % 2 else (text, topic)


@pytest.mark.parametrize("task", [Task.MULTI_CLASS, Task.MULTI_LABEL])
def test_a_classifier_without_test_rows_is_scored_on_a_tenth(project, upload, entries, run_jobs, task):
    upload("text,topic", *_tickets(task is Task.MULTI_LABEL), task=task)
    version = training.start_training(project)
    run_jobs()
    version.refresh_from_db()
    assert version.status == "trained", version.message
    assert version.metrics["rows"] == len(list(snapshots.tested(version))) > 0
    assert version.snapshot.count() == 60 == len(entries(split="train"))
    versions.deploy(version)
    run_jobs()
    assert all(entry.version == 1 and 0 < entry.confidence <= 1 for entry in entries())


def test_each_cell_of_a_confusion_matrix_leads_to_its_texts(seeded):
    version = versions.get_version(seeded, 1)
    for category, scores in version.metrics["categories"].items():
        labels = scores["confusion"]["labels"]
        found = [[len(snapshots.confusion_cell(version, category, a, b)) for b in labels] for a in labels]
        assert found == scores["confusion"]["matrix"]


def test_a_failed_training_says_why_and_leaves_no_folder(project, upload, run_jobs):
    upload("text,label", ("one", "a"), ("two", "b"))
    before = set((settings.HOME / "models").iterdir())
    version = training.start_training(project)
    run_jobs()
    version.refresh_from_db()
    assert (version.status, "only 2 different" in version.message) == ("failed", True)
    assert set((settings.HOME / "models").iterdir()) == before
    with pytest.raises(Conflict, match="failed"):
        versions.deploy(version)


def test_a_version_stopped_at_the_last_moment_is_not_published(project, upload):
    upload("text,topic", *_tickets())
    before = set((settings.HOME / "models").iterdir())
    version = training.start_training(project)
    job = version.jobs.get()
    queue.claim(job, "tests/runner/claim")
    with mock.patch("sayso.model.model.Model.predict", side_effect=lambda texts: versions.stop(version)):
        child.run(job)
    version.refresh_from_db()
    assert (version.status, version.folder, version.snapshot.count()) == ("stopped", "", 0)
    assert set((settings.HOME / "models").iterdir()) == before


def test_deploying_rolling_back_and_deleting(seeded, review_model, run_jobs, django_capture_on_commit_callbacks):
    first, second = versions.get_version(seeded, 1), archives.import_folder(seeded, review_model)
    with pytest.raises(Conflict, match="none to go back to"):
        versions.roll_back(seeded)
    versions.deploy(second)
    run_jobs()
    assert {entry.version for entry in search.all_entries(seeded, RowFilter())} == {2}
    with pytest.raises(Conflict, match="while it is deployed"):
        versions.delete_version(second)
    assert versions.roll_back(seeded) == first == predicting.deployed_version(seeded)

    comparison = comparing.compare_versions(first, second)
    assert (comparison.rows, comparison.difference) == (first.metrics["rows"], 0)
    with django_capture_on_commit_callbacks(execute=True):
        versions.delete_version(second)
    assert not second.path.exists()
    assert archives.import_folder(seeded, review_model).number == 3
    with django_capture_on_commit_callbacks(execute=True):
        projects.delete_project(seeded)
    assert not first.path.exists()


def test_a_version_that_an_endpoint_uses_cannot_be_deleted(seeded, django_capture_on_commit_callbacks):
    version = versions.get_version(seeded, 1)
    version.endpoints.create(name="live", created=version.created, modified=version.created)
    versions.undeploy(seeded)
    for delete in (lambda: versions.delete_version(version), lambda: projects.delete_project(seeded)):
        with django_capture_on_commit_callbacks(execute=True), pytest.raises(Conflict, match="endpoint live"):
            delete()
    assert version.path.is_dir()


def test_a_damaged_model_is_not_deployed(seeded, review_model):
    second = archives.import_folder(seeded, review_model)
    (second.path / "model.json").write_text("{")
    with pytest.raises(SaysoError, match="damaged"):
        versions.deploy(second)
    assert predicting.deployed_version(seeded).number == 1


def test_texts_from_the_api_are_kept_only_if_the_project_asks(seeded):
    def kept_after_predicting(**options):
        [prediction] = predicting.predict(predicting.deployed_version(seeded), ["It shrank at once."], **options)
        assert prediction.scores is None
        return search.find_rows(seeded, RowFilter(split="unlabelled")).entries

    assert not kept_after_predicting()
    projects.update_project(seeded, keep_api_texts=True)
    assert not kept_after_predicting(from_api=False)
    kept_after_predicting()
    [entry] = kept_after_predicting()
    assert (entry.text, entry.version) == ("It shrank at once.", 1)


def test_each_roll_back_goes_further_back(seeded, review_model):
    def deploy_another():
        versions.deploy(archives.import_folder(seeded, review_model))

    deploy_another()
    deploy_another()
    assert versions.roll_back(seeded).number == 2
    deploy_another()
    assert [versions.roll_back(seeded).number for _ in range(2)] == [2, 1]
    with pytest.raises(Conflict, match="none to go back to"):
        versions.roll_back(seeded)
    for number in (3, 4):
        versions.deploy(versions.get_version(seeded, number))
    assert [versions.roll_back(seeded).number for _ in range(2)] == [3, 1]


def test_a_flipped_row_is_named_by_its_id(project, upload, run_jobs):
    for labels in (("refund", "login"), ("login", "refund")):
        pairs = list(zip(("my money back", "cannot sign in"), labels, strict=True))
        upload("text,label", *((f"Ticket {n}: {words}", label) for n in range(10) for words, label in pairs))
        upload("text,label", *pairs, split="test")
        training.start_training(project)
        run_jobs()
    flipped = comparing.compare_versions(*project.versions.order_by("number")).flipped
    assert {flip.row: flip.text for flip in flipped} == dict(
        project.rows.filter(split="test").values_list("id", "text")
    )
