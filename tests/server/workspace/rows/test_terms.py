import pytest

from sayso import SaysoError
from sayso.analysis.records import to_dict
from sayso.schema import Task
from sayso.server.errors import Conflict
from sayso.server.workspace.insights import live_insights
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.rows import editing, search, terms, undoing
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.versions import (
    archives,
    comparing,
    inferences,
    names,
    predicting,
    training,
    versions,
)
from sayso.text.sentiment_words import Tone

CATEGORY, LABEL = TermKind


def test_a_new_category_neither_trains_nor_scores_until_it_is_confirmed(project, upload, entries):
    upload("text,fit,price", ("Too small", "-1", ""), ("A bargain", "", "1"))
    terms.add(project, CATEGORY, "colour")
    assert [entry.unknown for entry in entries()] == [{"colour"}] * 2
    assert training.labelled_dataset(project)[0].schema.categories == ("fit", "price")
    editing.correct(project, entries()[0].id, {"colour": "1"})
    dataset, _ = training.labelled_dataset(project)
    assert dataset.schema.categories == ("fit", "price", "colour")
    assert [example.unknown for example in dataset.examples] == [set(), {"colour"}]


def test_merged_categories(project, upload, entries):
    upload("text,fit,size", ("both", "1", "-1"), ("old only", "", "-1"), ("neither", "", ""), ("unsure", "", "1"))
    editing.correct(project, entries()[1].id, {"fit": None})
    editing.correct(project, entries()[3].id, {"size": None})
    terms.merge(project, CATEGORY, "size", "fit", "target")
    assert project.categories == ["fit"]
    expected = [({("fit", "1")}, set()), ({("fit", "-1")}, set()), (set(), set()), (set(), {"fit"})]
    assert [(entry.labels, entry.unknown) for entry in entries()] == expected


def test_merged_labels_of_a_multi_label_row_count_once(project, upload, entries):
    upload("text,tags", ("one", "bug|crash"), ("two", "crash"), ("three", "idea"), task=Task.MULTI_LABEL)
    terms.merge(project, LABEL, "crash", "bug")
    assert project.labels == ["bug", "idea"]
    assert [entry.text for entry in entries(label="bug")] == ["one", "two"]


def test_later_uploads_follow_renames(project, upload, entries):
    upload("text,fit,price", ("Too small", "bad", ""), ("A bargain", "", "good"))
    terms.rename(project, CATEGORY, "fit", "cut")
    terms.rename(project, CATEGORY, "cut", "size")
    terms.rename(project, LABEL, "bad", "poor")
    upload("text,fit,price", ("Too big", "bad", ""), ("Cheap", "", "good"))
    assert (project.categories, set(project.labels)) == (["size", "price"], {"poor", "good"})
    assert (entries()[2].labels, entries()[2].unknown) == ({("size", "poor")}, set())


def test_a_model_keeps_its_names_and_the_dashboard_translates_them(seeded):
    disagreeing = search.count_rows(seeded, RowFilter(disagrees=True))
    score = comparing.compare_versions(seeded.deployed, seeded.deployed).a.value
    terms.rename(seeded, CATEGORY, "fit", "size")
    inferences.store(seeded, seeded.deployed, inferences.predict_rows(seeded.deployed, list(seeded.rows.all())))
    assert search.count_rows(seeded, RowFilter(disagrees=True)) == disagreeing
    version = predicting.deployed_version(seeded)
    assert comparing.compare_versions(version, version).a.value == score
    assert "fit" in predicting.predict(version, ["Too tight"], scores=True)[0].scores


@pytest.mark.parametrize("name", ["", " ", "none", "x" * 201])
def test_names_that_cannot_be(project, name):
    terms.set_task(project, "review")
    with pytest.raises(SaysoError):
        terms.add(project, LABEL, name)


@pytest.mark.parametrize(
    ("keep", "kept"), [("target", {("fit", "1")}), ("source", {("fit", "-1")}), ("neither", set())]
)
def test_a_merge_counts_what_it_would_drop_asks_first_and_can_be_undone(project, upload, entries, keep, kept):
    upload("text,fit,size", ("both", "1", "-1"), ("alike", "1", "1"), ("one", "", "-1"))
    before = [(entry.labels, entry.unknown) for entry in entries()]
    assert terms.count_merge(project, CATEGORY, "size", "fit") == terms.MergeCounts(labelled=3, conflicting=1)
    with pytest.raises(Conflict, match="In 1 of the texts"):
        terms.merge(project, CATEGORY, "size", "fit")
    terms.merge(project, CATEGORY, "size", "fit", keep)
    assert [entry.labels for entry in entries()] == [kept, {("fit", "1")}, {("fit", "-1")}]
    editing.correct(project, entries()[2].id, {"fit": "1"})
    undoing.undo(project, project.actions.get(kind="merge").pk)
    assert [(entry.labels, entry.unknown) for entry in entries()] == [
        *before[:2],
        ({("fit", "1"), ("size", "-1")}, set()),
    ]


def test_a_category_is_deleted_and_brought_back(project, upload, entries):
    upload("text,fit,size", ("both", "1", "-1"), ("one", "", "-1"))
    terms.merge(project, CATEGORY, "size", None)
    assert (project.categories, [entry.labels for entry in entries()]) == (["fit"], [{("fit", "1")}, set()])
    deletion = project.actions.get(kind="delete").pk
    terms.add(project, CATEGORY, "size")
    assert entries()[1].unknown == {"size"}
    with pytest.raises(Conflict, match="already"):
        undoing.undo(project, deletion)
    terms.rename(project, CATEGORY, "size", "length")
    undoing.undo(project, deletion)
    assert (entries()[1].labels, entries()[1].unknown) == ({("size", "-1")}, {"length"})


def test_names_that_differ_only_in_case_are_one(project, upload):
    upload("text,food,price", ("Tasty", "good", ""), ("Costly", "", "bad"))
    for change in (
        lambda: terms.add(project, CATEGORY, "Food"),
        lambda: terms.rename(project, CATEGORY, "price", "FOOD"),
    ):
        with pytest.raises(Conflict, match="“food” already"):
            change()
    upload("text,Food,price", ("Bland", "Bad", ""), ("Cheap", "", "good"))
    terms.rename(project, CATEGORY, "food", "Food")
    assert (project.categories, project.labels) == (["Food", "price"], ["bad", "good"])


def _insights(project):
    project.refresh_from_db()
    return to_dict(live_insights.insights_of(project, live_insights.corpus_of(project), {}))


def _figures(project, *fields):
    return {topic["topic"]: [topic[field] for field in fields] for topic in _insights(project)["topics"]}


def test_a_label_keeps_its_tone_and_its_place_until_a_person_changes_them(seeded):
    before = _figures(seeded, "complaints", "praise")
    terms.rename(seeded, LABEL, "-2", "very negative")
    terms.add(seeded, LABEL, "mixed")
    assert seeded.labels == ["very negative", "-1", "0", "1", "2", "mixed"]
    assert _figures(seeded, "complaints", "praise") == before and _insights(seeded)["problems"]
    terms.update(seeded, LABEL, "1", tone=Tone.BAD)
    assert _figures(seeded, "complaints")["fit"][0] > before["fit"][0]


def test_a_rename_keeps_the_tested_figures_and_a_reused_name_starts_empty(seeded, run_jobs):
    inferences.add_texts(seeded, ["It came on time."])  # while every label is confirmed, no figure is the model's
    run_jobs()
    before = _figures(seeded, "count", "reliability", "reliability_source")
    terms.rename(seeded, CATEGORY, "fit", "size")
    terms.add(seeded, CATEGORY, "fit")
    inferences.add_texts(seeded, ["Far too tight, I could not get it on."])
    run_jobs()
    after = _figures(seeded, "count", "reliability", "reliability_source")
    assert after["size"] == [before["fit"][0] + 1, before["fit"][1], "held-out"]
    assert after.get("fit", [0])[0] == 0
    [finding] = names.mismatches(predicting.deployed_version(seeded))
    assert finding.code == "renamed" and '"fit" is now "size"' in finding.message


def test_insights_follow_a_merge_its_undoing_and_a_roll_back(seeded, review_model, run_jobs):
    before = _figures(seeded, "count")
    versions.deploy(archives.import_folder(seeded, review_model))
    terms.merge(seeded, CATEGORY, "comfort", "fit", "target")
    versions.roll_back(seeded)
    run_jobs()
    merged = _figures(seeded, "count")
    assert "comfort" not in merged and merged["fit"] > before["fit"]
    undoing.undo(seeded, seeded.actions.get(kind="merge").pk)
    run_jobs()
    assert _figures(seeded, "count") == before


def test_a_category_named_like_a_column_hides_nothing_from_the_insights(seeded):
    segments = len(_insights(seeded)["segments"])
    terms.add(seeded, CATEGORY, "product")
    assert (_insights(seeded)["by"], len(_insights(seeded)["segments"])) == ("product (column)", segments)


def test_a_models_answers_appear_once_the_project_has_their_category(project, upload, entries, review_model, run_jobs):
    upload("text,food,service", ("Far too tight, I could not get it on.", "-2", ""), ("Rude", "", "-1"))
    versions.deploy(archives.import_folder(project, review_model))
    run_jobs()
    assert (entries()[0].prediction.labels, entries()[0].answered) == ((), set())
    assert [one.code for one in names.mismatches(project.deployed)] == ["names-not-in-project", "names-not-in-model"]
    terms.add(project, CATEGORY, "Fit")
    run_jobs()
    assert ([one.category for one in entries()[0].prediction.labels], entries()[0].answered) == (["Fit"], {"Fit"})


def test_merging_away_the_end_of_a_scale_moves_no_tone(project):
    terms.set_task(project, "review")
    for stars in "12345":
        terms.add(project, LABEL, stars)
    terms.merge(project, LABEL, "5", "4")
    terms.merge(project, LABEL, "1", "2")
    terms.merge(project, LABEL, "4", None)
    assert project.vocabulary.tones == {"2": "bad", "3": "neutral"}
