"""`score`, `evaluate` and `compare`, run as a user runs them."""

import csv
import json
import re
from pathlib import Path

import pytest

import sayso


def write(path, *lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_records(path, records, without=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in records[0] if name not in without], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(records)
    return path


@pytest.fixture(scope="module")
def reviews(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def unseen(reviews, review_model):
    model = sayso.load(review_model)
    return [review for review in reviews if not model.has_seen(review["text"])]


@pytest.fixture
def truth(tmp_path):
    return write(tmp_path / "truth.csv", "text,label", "my bill is wrong,billing", "no signal here,outage")


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_scoring_a_models_predictions_is_evaluating_it(cli, review_model, unseen, tmp_path, suffix):
    data, predicted = write_records(tmp_path / "test.csv", unseen), tmp_path / f"predicted.{suffix}"
    cli("predict", review_model, data, "--out", predicted)
    scored = json.loads(cli("score", data, predicted, "--json").stdout)
    evaluated = sayso.load(review_model).evaluate(data).to_dict()
    assert scored == {key: evaluated[key] for key in scored}
    assert scored["rows"] == len(unseen)


def test_score_takes_values_in_python(review_model, unseen):
    model = sayso.load(review_model)
    predictions = model.predict([review["text"] for review in unseen])
    assert sayso.score(unseen, predictions).headline == model.evaluate(unseen).headline
    assert sayso.score(unseen, unseen).headline.value == 1


def test_score_refuses_files_of_different_lengths(cli, truth, tmp_path):
    short = write(tmp_path / "short.csv", "text,label", "my bill is wrong,billing")
    message = cli("score", truth, short, status=2).stderr
    assert f"2 rows in {truth} and 1 in {short}" in message


def test_score_pairs_the_rows_of_a_sorted_file_by_their_texts(cli, truth, tmp_path):
    other = write(tmp_path / "sorted.csv", "text,label", "no signal here,outage", "my bill is wrong,billing")
    result = cli("score", truth, other, "--json")
    assert json.loads(result.stdout)["accuracy"] == 1
    assert "in another order" in result.stderr


def test_score_warns_of_other_texts(cli, truth, tmp_path):
    other = write(tmp_path / "other.csv", "text,label", "no signal here,outage", "my card is wrong,billing")
    assert "different texts in 2 of 2 rows, first in row 2" in cli("score", truth, other).stderr
    assert cli("score", truth, truth).stderr == ""


def test_score_warns_when_the_files_share_no_label(cli, truth, tmp_path):
    other = write(tmp_path / "numbers.csv", "text,label", "my bill is wrong,0", "no signal here,1")
    assert "name them alike" in cli("score", truth, other).stderr


def test_score_leaves_out_a_category_that_the_truth_lacks(cli, tmp_path):
    truth = write(tmp_path / "truth.csv", "text,fit,price", "fits but dear,good,bad", "a bit tight,bad,")
    said = write(tmp_path / "said.csv", "text,fit,price,look", "fits but dear,good,bad,good", "a bit tight,bad,,bad")
    table = cli("score", truth, said).stdout
    assert "Mention F1 100.0%" in table
    assert "Not scored, since the truth lacks them: look" in table


def test_a_label_cannot_command_the_terminal(cli, tmp_path):
    truth = write(tmp_path / "truth.csv", "text,label", "my bill is wrong,[red]a\x1b[2J", "no signal here,:smile:")
    table = cli("score", truth, truth).stdout
    assert "\x1b" not in table
    assert "[red]a" in table
    assert ":smile:" in table


def test_evaluate_leaves_out_what_was_learnt_and_writes_a_report(cli, review_model, sample, reviews, unseen, tmp_path):
    report = tmp_path / "report.html"
    result = cli("evaluate", review_model, sample, "--report", report, "--json")
    learnt, figures = len(reviews) - len(unseen), json.loads(result.stdout)
    assert (figures["left_out"], figures["rows"]) == (learnt, len(unseen))
    assert f"Left out {learnt} rows" in result.stderr
    assert "that it did not learn from" in report.read_text(encoding="utf-8")


def test_evaluate_replaces_no_file_unasked(cli, review_model, sample, tmp_path):
    report = write(tmp_path / "report.html", "mine")
    assert "--force" in cli("evaluate", review_model, sample, "--report", report, status=2).stderr
    assert report.read_text() == "mine\n"


def test_evaluate_leaves_out_a_category_that_the_file_lacks(cli, review_model, unseen, tmp_path):
    data = write_records(tmp_path / "test.csv", unseen, without=["price"])
    result = json.loads(cli("evaluate", review_model, data, "--json").stdout)
    assert result["unscored_categories"] == ["price"]
    assert result["categories"]["fit"] == sayso.load(review_model).evaluate(unseen).to_dict()["categories"]["fit"]


def test_evaluate_counts_what_training_never_saw_as_missed(cli, review_model, unseen, tmp_path):
    strange = [{**review, "fit": "3", "smell": "-1"} for review in unseen]
    data = write_records(tmp_path / "test.csv", [*strange, {**unseen[0], "text": "It fits.", "fit": "1", "smell": ""}])
    categories = json.loads(cli("evaluate", review_model, data, "--json").stdout)["categories"]
    missed = {"precision": 0, "recall": 0, "f1": 0, "support": len(unseen)}
    assert categories["fit"]["labels"]["3"] == categories["smell"]["labels"]["-1"] == missed


def test_compare_uses_only_rows_that_neither_model_saw(cli, review_model, sample, reviews, unseen, tmp_path):
    lesson = unseen[:3] + [review for review in reviews if review not in unseen][:20]
    sayso.train(lesson, preset="fast", test_size=0).save(tmp_path / "weak")
    result = json.loads(cli("compare", tmp_path / "weak", review_model, sample, "--json").stdout)
    assert (result["rows"], result["left_out"]) == (len(unseen) - 3, len(reviews) - len(unseen) + 3)
    assert result["better"] == "b"
    assert {flip["text"] for flip in result["flipped"]} <= {review["text"] for review in unseen[3:]}
    assert "B is better" in cli("compare", tmp_path / "weak", review_model, sample).stdout


def test_compare_refuses_when_no_row_is_left(cli, review_model, reviews, unseen, tmp_path):
    data = write_records(tmp_path / "seen.csv", [review for review in reviews if review not in unseen])
    assert "neither was trained on" in cli("compare", review_model, review_model, data, status=2).stderr


def test_compare_forgives_spelling_and_refuses_another_task(cli, review_model, reviews, tmp_path):
    tickets = [{"text": review["text"], "label": "happy" if review["stars"] > "3" else "sad"} for review in reviews]
    sayso.train(tickets[:100], preset="fast", test_size=0).save(tmp_path / "a")
    shouted = [{**ticket, "label": ticket["label"].upper()} for ticket in tickets[:100]]
    sayso.train(shouted, preset="fast", test_size=0).save(tmp_path / "b")
    data = write_records(tmp_path / "test.csv", tickets[100:])
    assert "No difference" in cli("compare", tmp_path / "a", tmp_path / "b", data).stdout
    assert "same task" in cli("compare", tmp_path / "a", review_model, data, status=2).stderr


def test_the_manuals_worked_examples_print_what_it_shows(cli, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"`(\S+\.csv)`:\n\n```csv\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")
    shown = re.findall(r"```console\n\$ sayso (.*?)\n(.*?)```", manual, re.DOTALL)
    assert shown
    for command, output in shown:
        assert cli(*command.split(), cwd=tmp_path).stdout.split() == output.split()
