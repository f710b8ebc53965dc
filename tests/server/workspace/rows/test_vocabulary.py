import pytest

from sayso import SaysoError
from sayso.schema import Task
from sayso.server.workspace.rows import editing, search, vocabulary
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import comparing, inferences, predicting, training


def test_a_new_category_neither_trains_nor_scores_until_it_is_confirmed(project, upload, entries):
    upload("text,fit,price", ("Too small", "-1", ""), ("A bargain", "", "1"))
    vocabulary.add_category(project, "colour")
    assert [entry.unknown for entry in entries()] == [{"colour"}] * 2
    assert training.labelled_dataset(project)[0].schema.categories == ("fit", "price")
    editing.correct(project, entries()[0].id, {"colour": ["1"]})
    dataset, _ = training.labelled_dataset(project)
    assert dataset.schema.categories == ("fit", "price", "colour")
    assert [example.unknown for example in dataset.examples] == [set(), {"colour"}]


def test_merged_categories(project, upload, entries):
    upload("text,fit,size", ("both", "1", "-1"), ("old only", "", "-1"), ("neither", "", ""), ("unsure", "", "1"))
    editing.correct(project, entries()[1].id, {"fit": None})
    editing.correct(project, entries()[3].id, {"size": None})
    vocabulary.rename_category(project, "size", "fit")
    assert project.categories == ["fit"]
    expected = [({("fit", "1")}, set()), ({("fit", "-1")}, set()), (set(), set()), (set(), {"fit"})]
    assert [(entry.labels, entry.unknown) for entry in entries()] == expected


def test_merged_labels_of_a_multi_label_row_count_once(project, upload, entries):
    upload("text,tags", ("one", "bug|crash"), ("two", "crash"), ("three", "idea"), task=Task.MULTI_LABEL)
    vocabulary.rename_label(project, "crash", "bug")
    assert project.labels == ["bug", "idea"]
    assert [entry.text for entry in entries(label="bug")] == ["one", "two"]


def test_later_uploads_follow_renames(project, upload, entries):
    upload("text,fit,price", ("Too small", "bad", ""), ("A bargain", "", "good"))
    vocabulary.rename_category(project, "fit", "cut")
    vocabulary.rename_category(project, "cut", "size")
    vocabulary.rename_label(project, "bad", "poor")
    upload("text,fit,price", ("Too big", "bad", ""), ("Cheap", "", "good"))
    assert (project.categories, set(project.labels)) == (["size", "price"], {"poor", "good"})
    assert (entries()[2].labels, entries()[2].unknown) == ({("size", "poor")}, set())


def test_a_model_keeps_its_names_and_the_dashboard_translates_them(seeded):
    disagreeing = search.count_rows(seeded, RowFilter(disagrees=True))
    score = comparing.compare_versions(seeded.deployed, seeded.deployed).a.value
    vocabulary.rename_category(seeded, "fit", "size")
    inferences.store(seeded, seeded.deployed, inferences.predict_rows(seeded.deployed, list(seeded.rows.all())))
    assert search.count_rows(seeded, RowFilter(disagrees=True)) == disagreeing
    version = predicting.deployed_version(seeded)
    assert comparing.compare_versions(version, version).a.value == score
    assert "fit" in predicting.predict(version, ["Too tight"], scores=True)[0].scores


@pytest.mark.parametrize("name", ["", " ", "none", "x" * 201])
def test_names_that_cannot_be(project, name):
    vocabulary.set_task(project, "review")
    with pytest.raises(SaysoError):
        vocabulary.add_label(project, name)
