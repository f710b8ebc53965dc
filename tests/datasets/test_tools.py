"""The exports of annotation and survey tools."""

import json

import pytest

from sayso.datasets.reader import read_dataset, read_texts
from sayso.schema import Task
from sayso.tables.options import ReadOptions
from tests.datasets.tables import CLASSES, TEXTS, finding, labels_in, records, save_csv, save_json, save_xlsx, table

ANSWERS = ["accept", "accept", "reject", "ignore", "accept", "accept"]


def test_prodigy_learns_only_what_was_accepted():
    dataset = read_dataset(records(table(label=CLASSES, answer=ANSWERS, _task_hash="121212")))
    assert (dataset.schema.task, labels_in(dataset)) == (Task.MULTI_CLASS, ["billing", "outage"] * 2)
    assert finding(dataset, "rejected-annotations").rows == (2, 3)


def test_prodigy_with_several_labels_a_text_knows_only_what_was_asked():
    decisions = [(0, "a", "accept"), (0, "b", "accept"), (1, "a", "reject"), (2, "b", "accept"), (3, "a", "ignore")]
    dataset = read_dataset([{"text": TEXTS[at], "label": label, "answer": answer} for at, label, answer in decisions])
    assert (dataset.schema.task, labels_in(dataset)) == (Task.MULTI_LABEL, ["a b", "", "b"])
    assert [example.unknown for example in dataset.examples] == [set(), {"b"}, {"a"}]


@pytest.mark.parametrize(("style", "task"), [("single", Task.MULTI_CLASS), ("multiple", Task.MULTI_LABEL)])
def test_prodigy_with_options(style, task):
    options, config = [[{"id": "billing"}, {"id": "outage"}]] * 6, [{"choice_style": style}] * 6
    rows = table(options=options, accept=[[name] for name in CLASSES], answer=ANSWERS, config=config)
    dataset = read_dataset(records(rows))
    assert (dataset.schema.task, labels_in(dataset)) == (task, ["billing", "outage"] * 2)


def annotation(cancelled=False, **questions):
    result = [{"from_name": name, "type": "choices", "value": {"choices": [one]}} for name, one in questions.items()]
    return {"result": result, "was_cancelled": cancelled}


def label_studio(path, *annotations):
    tasks = zip(TEXTS, annotations, strict=False)
    return save_json(
        path, [{"id": 1, "annotations": each, "data": {"body": text}, "drafts": []} for text, each in tasks]
    )


def test_label_studio_json_takes_the_majority_and_leaves_out_the_rest(tmp_path):
    bug, bill = annotation(reason="bug"), annotation(reason="bill")
    path = label_studio(
        tmp_path / "p.json", [bug], [bill, bug, bill], [bug, bill], [annotation(True, reason="bug")], []
    )
    dataset = read_dataset(path)
    assert (labels_in(dataset), finding(dataset, "rejected-annotations").rows) == (["bug", "bill"], (2, 3, 4))
    assert [example.text for example in read_texts(path)] == TEXTS[:5]


def test_label_studio_json_with_a_question_for_each_category(tmp_path):
    path = label_studio(tmp_path / "p.json", [annotation(fit="good", price="bad")], [annotation(fit="bad")])
    assert labels_in(read_dataset(path)) == ["fit=good price=bad", "fit=bad"]


def test_label_studio_csv_mixes_names_and_lists(tmp_path):
    chosen = ["a", json.dumps({"choices": ["a", "b"]}), "b", "a", "b", ""]
    rows = table(annotation_id=[*"12345", ""], annotator="121212", lead_time="345345", why=chosen)
    assert labels_in(read_dataset(save_csv(tmp_path / "p.csv", rows))) == ["a", "a b", "b", "a", "b"]


def test_doccano_lists_one_class_and_leaves_unlabelled_rows_empty():
    dataset = read_dataset(records(table(id="123456", label=[["a"], ["b"], []] * 2, Comments=[[]] * 6)))
    assert (dataset.schema.task, labels_in(dataset)) == (Task.MULTI_CLASS, ["a", "b"] * 2)


def survey(*headers, answers):
    stamps = ([f"1180000{at}", "4400123", f"2026-03-0{at + 1} 09:00"] for at in range(6))
    return [*headers, *([*stamp, text, *answer] for stamp, text, answer in zip(stamps, TEXTS, answers, strict=True))]


QUALTRICS = [
    ["ResponseId", "Status", "StartDate", "Q1", "Q2"],
    ["Response ID", "Status", "Start Date", "Feedback", "Area?"],
]


@pytest.mark.parametrize("more", [[], [[json.dumps({"ImportId": "x"})] * 5], [["{'ImportId': 'x'}"] * 5]])
@pytest.mark.parametrize("save", [save_csv, save_xlsx])
def test_qualtrics_has_two_or_three_header_rows(tmp_path, more, save):
    dataset = read_dataset(save(tmp_path / "survey", survey(*QUALTRICS, *more, answers=[[one] for one in CLASSES])))
    assert labels_in(dataset) == CLASSES and (finding(dataset, "header-rows") or finding(dataset, "title-rows"))


@pytest.mark.parametrize("words", [("Respondent ID", "Open-Ended Response"), ("Befragten-ID", "Offene Antwort")])
def test_surveymonkey_names_each_box_in_a_second_row(tmp_path, words):
    headers = [
        [words[0], "Collector ID", "Start Date", "Your view?", "Tick all", ""],
        ["", "", "", words[1], "Fit", "Cost"],
    ]
    rows = survey(*headers, answers=[["Fit", ""], ["", "Cost"], ["Fit", "Cost"]] * 2)
    dataset = read_dataset(save_csv(tmp_path / "survey.csv", rows), ReadOptions())
    assert (dataset.schema.task, labels_in(dataset)) == (Task.MULTI_LABEL, ["Fit", "Cost", "Cost Fit"] * 2)


def test_a_first_row_with_no_date_is_still_data(tmp_path):
    rows = table(label=CLASSES, date=["unknown", *["2026-03-01"] * 5])
    assert labels_in(read_dataset(save_csv(tmp_path / "data.csv", rows))) == CLASSES
