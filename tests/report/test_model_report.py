import json
import re
from dataclasses import replace
from random import Random

import pytest

from sayso.metrics.automation import automation_levels
from sayso.metrics.comparison import compare_predictions
from sayso.metrics.evaluation import Evaluation, evaluate_predictions
from sayso.report import fragments
from sayso.report.model_report import ModelSummary, model_report, without_quotes
from sayso.schema import Answer, Evidence, Example, Finding, Prediction, Schema, Task
from sayso.serialization import from_json
from tests.metrics.made_up import CLASSES, REVIEWS, TAGS, draw_truth, examples, predictions, simulate

MARKUP = "<img src=x onerror=alert(1)>\"'<!-- /quotes -->"
every_task = pytest.mark.parametrize("schema", [CLASSES, TAGS, REVIEWS], ids=lambda schema: schema.task)


def summary_of(schema, truth, said):
    evaluation = evaluate_predictions(schema, truth, said, source="test")
    return ModelSummary(
        schema,
        evaluation,
        cross_validated=evaluation,
        findings=[Finding("skew", "warning", f"Too many of {schema.labels[0]}.")],
        automation=automation_levels((truth, said), (truth, said)),
        cautious=schema.categories[:1] or schema.labels[:1],
        learning_curve=[(50, 0.5), (100, 0.6)],
        facts={"Engine": schema.labels[0]},
    )


def simulated_summary(schema, rows=200):
    truth = draw_truth(schema, rows, Random(0))
    return summary_of(schema, examples(*truth), predictions(*simulate(truth, 0.93, Random(1))))


def hostile_summary(task):
    """Every name and text holds markup, and is far too long."""
    one, other = MARKUP + "a" * 200, MARKUP + "很" * 200
    category = MARKUP if task is Task.REVIEW else None
    text = f"secret {MARKUP} {'x' * 5000}"
    truth = [Example(text, frozenset({(category, one)}))]
    said = [Prediction(0, text, (Answer(category, other, 0.9, (Evidence(7, 20, text[7:20]),)),))]
    return summary_of(Schema(task, (one, other), (MARKUP,) if category else ()), truth, said)


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


@every_task
def test_the_headline_stands_beside_its_baseline(schema, page):
    summary = simulated_summary(schema)
    page.set_content(model_report(summary))
    shown = page.locator("#summary .value").all_inner_texts()
    assert shown[:2] == [f"{summary.evaluation.headline.value:.1%}", f"{summary.evaluation.baseline.value:.1%}"]
    assert page.locator("#breakdown tbody .tag").first.inner_text() == "cautious"
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize("width", [400, 1280])
def test_users_text_stays_text_and_inside_the_page(task, width, page):
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content(model_report(hostile_summary(task)))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("img, script, link[rel=stylesheet], [style], [onerror]").count() == 0
    assert page.locator("#mistakes mark").inner_text() == MARKUP[:13]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("task", Task)
def test_quotes_can_be_cut_out(task):
    report = model_report(hostile_summary(task))
    cut = without_quotes(report)
    assert "secret" in report
    assert "secret" not in cut
    assert cut.endswith("</html>")
    assert without_quotes(cut) == cut


@every_task
@pytest.mark.parametrize("answers", ["right", "none"])
def test_a_perfect_or_a_silent_model_gets_a_whole_report(schema, answers):
    truth = draw_truth(schema, 3, Random(0))
    said = predictions(*(truth if answers == "right" else [""] * 3))
    report = model_report(summary_of(schema, examples(*truth), said))
    assert "It gave no wrong label" in report
    assert not re.search(r"\b(nan|None)\b", report)


@pytest.mark.parametrize("task", [Task.MULTI_CLASS, Task.MULTI_LABEL])
def test_two_thousand_labels_make_a_page_of_sane_size(task):
    names = [f"label{index}" for index in range(2000)]
    summary = summary_of(Schema(task, tuple(names)), examples(*names), predictions(*names[1:], names[0]))
    report = model_report(replace(summary, cross_validated=None))
    assert len(report) < 1_000_000
    assert "label1999" in report


@every_task
def test_the_report_is_the_same_after_a_database_has_reordered_the_keys(schema):
    summary = simulated_summary(schema)
    stored = from_json(Evaluation, json.loads(json.dumps(summary.evaluation.to_dict(), sort_keys=True)))
    stored = replace(stored, mistakes=summary.evaluation.mistakes)
    assert model_report(replace(summary, evaluation=stored)) == model_report(summary)


def test_accuracy_shows_for_all_labels_together_only():
    metrics = simulated_summary(REVIEWS).evaluation
    assert "Accuracy" in fragments.weighted_table(metrics)
    assert "Accuracy" not in fragments.weighted_table(metrics, label="1")


def test_a_comparison_names_its_models_and_quotes_what_flipped():
    truth = [replace(example, text=MARKUP) for example in examples(*["a"] * 20)]
    compared = compare_predictions(CLASSES, truth, predictions(*["b"] * 20), predictions(*["a"] * 20))
    view = fragments.comparison_view(compared, a="Old", b="<New>", texts=5)
    assert "&lt;New&gt; is better, by 100.0 points of accuracy" in view
    assert view.count("&lt;img") == 5
    assert "And 15 more" in view


@every_task
def test_an_unmeasured_model_says_so_and_shows_no_figure(schema, page):
    schema = replace(schema, labels=(*schema.labels, MARKUP))
    page.set_content(model_report(ModelSummary(schema, None, labels_to_measure=30, facts={"Preset": "fast"})))
    shown = page.locator("main").inner_text()
    assert "Not yet measured" in shown
    assert "Label 30 more texts" in shown
    assert MARKUP in shown
    assert "%" not in shown
