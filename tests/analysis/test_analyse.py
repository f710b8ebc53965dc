"""From a file to its insights, with real models."""

import csv
from dataclasses import replace

import pytest

import sayso
from sayso.analysis.collection.selection import Selection
from sayso.analysis.records import to_dict
from sayso.api.pipeline import Settings, analyse
from sayso.datasets.reader import read_dataset
from sayso.errors import SaysoError
from sayso.labelling.pick import pick_at_random
from sayso.predictions.writer import write_predictions
from sayso.schema import Example, Origin
from sayso.tables.options import ReadOptions
from tests.analysis.made_up import tickets

OTHER_COLUMNS = ("text", "date", "product", "stars")


@pytest.fixture(scope="module")
def rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def model(rows):
    return sayso.train(rows[::3], preset="fast", test_size=0)


@pytest.fixture(scope="module")
def unseen(rows):
    return [row for at, row in enumerate(rows) if at % 3]


@pytest.fixture(scope="module")
def first_day():
    return analyse([{"text": row["text"], "date": row["date"]} for row in tickets()])


def bare(rows):
    return [{name: row[name] for name in OTHER_COLUMNS} for row in rows]


def codes(insights):
    return [finding.code for finding in insights.findings]


def test_tickets_with_no_labels_get_themes_and_their_new_issue(first_day):
    result, texts = to_dict(first_day), [row["text"] for row in tickets()]
    assert (result["task"], codes(first_day)) == ("multi-class", ["not-yet-measured"])
    [issue] = result["emerging"]
    assert issue["period"] == "Dec 2026"
    assert len(issue["rows"]) >= 15
    assert all("wet" in texts[row] for row in issue["rows"])


def test_a_new_issue_leads_to_its_texts(first_day):
    [issue] = first_day.new_issues
    assert first_day.resolve(Selection.from_query(issue.texts.selection.to_dict())) == issue.texts.selection
    assert issue.quotes and all("wet" in quote.text for quote in issue.quotes)


def test_a_problem_is_split_into_what_it_is_about():
    rows = tickets()
    [billing] = [problem for problem in to_dict(analyse(rows))["problems"] if problem["topic"] == "billing"]
    subjects = ("twice", "invoice", "refund", "wet")
    about = [
        {word for row in theme["rows"] for word in subjects if word in rows[row]["text"]} for theme in billing["themes"]
    ]
    assert all(len(words) == 1 for words in about)
    assert len(set().union(*about)) >= 3
    assert all(
        theme["size"] == len(theme["rows"]) == sum(point["count"] for point in theme["trend"])
        for theme in billing["themes"]
    )


def test_the_rest_is_given_when_the_pretrained_model_cannot_be_had(monkeypatch):
    def refuse(*texts):
        raise SaysoError("download-failed", "Cannot download it.")

    monkeypatch.setattr("sayso.api.pipeline.Embedder.for_texts", refuse)
    insights = analyse(tickets())
    assert (codes(insights), insights.searched_period, len(insights.problems)) == (["themes-unavailable"], None, 2)


def test_a_half_labelled_table_is_not_counted_as_if_the_rest_said_nothing(rows):
    blank = dict.fromkeys(rows[0], "")
    table = [row if at % 4 == 0 else blank | bare([row])[0] for at, row in enumerate(rows)]
    true, estimated = (
        {topic.name: topic.mentions.estimate for topic in analyse(data, themes=False).topics} for data in (rows, table)
    )
    assert all(one.is_corrected and abs(one.value - true[name].value) < 0.08 for name, one in estimated.items())


@pytest.mark.parametrize("every", [1, 3], ids=["all-were-read", "some-were-read"])
def test_rows_that_may_have_been_read_and_left_blank_are_asked_about(rows, every):
    def table(nothing):
        return [
            {"text": row["text"], "price": "" if at % every else row["price"] or nothing, "delivery": ""}
            for at, row in enumerate(rows[:150])
        ]

    with pytest.raises(SaysoError, match=r"(?s)write NONE.*blank_rows='keep'"):
        analyse(table(""), themes=False)
    assert analyse(table("NONE"), themes=False).topics


def test_the_range_holds_the_truth_where_a_model_learnt_from_too_few_labels_to_be_measured(rows):
    table = [row if at % 12 == 0 else dict.fromkeys(row, "") | bare([row])[0] for at, row in enumerate(rows[:300])]
    truth, found = (analyse(data, themes=False) for data in (rows[:300], table))
    assert found.basis.is_unmeasured
    assert found.complaints.estimate.low <= truth.complaints.value <= found.complaints.estimate.high


def test_the_newest_rows_without_labels_are_no_fall_in_complaints(rows):
    rows = sorted(rows, key=lambda row: row["date"])[:160]
    insights = analyse(rows[:120] + [dict.fromkeys(rows[0], "") | row for row in bare(rows[120:])], themes=False)
    assert len(insights.corpus.confirmed) == 120
    assert not [change for change in insights.changes if not change.is_higher]


def test_labelled_complaints_alone_cannot_stand_for_the_rest(rows):
    table = [row if "-2" in row.values() else dict.fromkeys(row, "") | bare([row])[0] for row in rows]
    with pytest.raises(SaysoError, match="all complaints"):
        analyse(table, themes=False)


def test_rows_that_were_labelled_for_their_subject_correct_nothing(rows):
    table = [row if row["delivery"] else dict.fromkeys(row, "") | bare([row])[0] for row in rows[:300]]
    insights = analyse(table, Settings(ReadOptions(blank_rows="skip")), themes=False)
    assert (insights.basis.method, insights.basis.is_unmeasured) == ("uncorrected", True)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_guesses_that_nobody_changed_are_no_audit(model, unseen, tmp_path, suffix):
    drawn, path = pick_at_random(model, [Example(row["text"]) for row in unseen], 30), tmp_path / f"audit{suffix}"
    write_predictions(drawn, model.schema, path)
    with pytest.raises(SaysoError, match="still a model's"):
        analyse(bare(unseen), model=model, audit=path, themes=False)
    write_predictions([replace(drawn[0], labels=()), *drawn[1:]], model.schema, path)
    assert {example.origin for example in read_dataset(path).examples} == {Origin.PERSON}


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_what_predict_wrote_is_learnt_only_once_it_is_said_to_be_checked(model, unseen, tmp_path, suffix):
    write_predictions(
        model.predict([row["text"] for row in unseen[:40]]), model.schema, path := tmp_path / f"p{suffix}"
    )
    with pytest.raises(SaysoError, match="a model's guesses"):
        read_dataset(path)
    columns = [f"predicted:{name}" for name in model.schema.categories] if suffix == ".csv" else ["labels"]
    assert len(read_dataset(path, ReadOptions(label_columns=tuple(columns))).examples) == 40


def test_evaluate_leaves_out_the_texts_that_the_model_learnt_from(model, rows, unseen):
    mixed, fresh = model.evaluate(rows), model.evaluate(unseen)
    assert (mixed.headline, mixed.left_out - fresh.left_out) == (fresh.headline, len(rows[::3]))
    with pytest.raises(SaysoError, match="learnt from every one"):
        model.evaluate(rows[::3])


def test_two_models_answers_in_one_file_are_refused(model, review_model, unseen, tmp_path):
    texts, path = [row["text"] for row in unseen[:40]], tmp_path / "said.jsonl"
    model.save(tmp_path / "model")
    write_predictions(
        [*model.predict(texts[:20]), *sayso.load(tmp_path / "model").predict(texts[20:])], model.schema, path
    )
    assert analyse(path, themes=False).texts.count == 40
    write_predictions([*model.predict(texts[:20]), *sayso.load(review_model).predict(texts[20:])], model.schema, path)
    with pytest.raises(SaysoError, match="different models"):
        analyse(path, themes=False)


@pytest.mark.parametrize("mark", [{}, {"model": None}], ids=["marked", "unmarked"])
def test_only_the_model_that_gave_the_answers_corrects_them(model, review_model, unseen, tmp_path, mark):
    said = [replace(one, **mark) for one in model.predict([row["text"] for row in unseen[:120]])]
    write_predictions(said, model.schema, path := tmp_path / "said.csv")
    assert analyse(path, model=model, themes=False).basis.method == "held-out"
    with pytest.raises(SaysoError, match="not the answers of model="):
        analyse(path, model=sayso.load(review_model), themes=False)


def test_a_review_that_was_exported_twice_counts_once(rows):
    first = [row | {"Review ID": f"r{at}"} for at, row in enumerate(rows[:60])]
    again = [row | {"stars": "1"} for row in first[:20]]
    others = [row | {"Review ID": f"r{at}"} for at, row in enumerate(rows[60:70])]
    insights = analyse(first + again + others, themes=False)
    assert (insights.texts.count, "repeated-reviews" in codes(insights)) == (70, True)


def test_a_model_labels_texts_and_an_audit_corrects_them(model, unseen):
    insights = analyse(bare(unseen), model=model, audit=unseen[::4], themes=False)
    assert (insights.basis.method, insights.basis.audit_rows) == ("audit", len(unseen[::4]))
    assert all(answer.confidence == 1 for answer in insights.corpus.predictions[4].labels)


def test_labels_that_came_through_predict_outrank_the_model(model, unseen):
    said = model.predict([row["text"] for row in unseen])
    columns = [{name: cell for name, cell in row.items() if name != "text"} for row in unseen]
    kept = [replace(one, columns=cells) for one, cells in zip(said, columns, strict=True)]
    confirmed = analyse(kept, themes=False).corpus.confirmed
    assert len(confirmed) > 0.9 * len(unseen)
    assert all(unseen[at][name] == label for at, example in confirmed.items() for name, label in example.labels)
    priced = [replace(one, columns={"price": "19.99"}) for one in said]
    assert not analyse(priced, themes=False).corpus.confirmed


def test_texts_that_the_model_learnt_from_measure_nothing(model, rows):
    insights = analyse(bare(rows[::3]), model=model, audit=rows[::3][:30], themes=False)
    assert {"audit-overlap", "texts-unlike-held-out"} <= set(codes(insights))
    assert insights.basis.method == "uncorrected"


def test_an_audit_must_be_a_random_sample_of_these_texts(model, unseen):
    assert "audit-texts-missing" in codes(analyse(bare(unseen[5:]), model=model, audit=unseen[:40], themes=False))
    picked = [row | {"sayso:origin": "picked"} for row in unseen[40:80]]
    for audit, code in ((unseen[:40], "audit-of-other-texts"), (picked, "audit-not-random")):
        with pytest.raises(SaysoError) as refusal:
            analyse(bare(unseen[40:]), model=model, audit=audit, themes=False)
        assert refusal.value.code == code


def test_a_mistake_in_the_options_shows_before_any_training(rows):
    stages = []
    with pytest.raises(SaysoError, match="No text is from 2001"):
        sayso.insights(bare(rows), period="2001", progress=stages.append)
    assert not stages
