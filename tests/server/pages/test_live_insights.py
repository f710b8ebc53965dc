"""What people's labels, and the job that finds themes, do to a project's insights."""

import csv
import html
import random
import re

import pytest

import sayso
from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.insights import find_insights
from sayso.analysis.records import to_dict
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.schema import Origin
from sayso.server.workspace.insights import live_insights, stored
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.rows import editing, terms
from sayso.server.workspace.versions import archives, training, versions
from tests.server.weekly.feedback import charged_twice

INSIGHTS = "/projects/shop/insights"


@pytest.fixture
def reviews(sample):
    return list(csv.DictReader(sample.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def deploy(project, upload, review_model, run_jobs):
    def with_texts(rows):
        upload("text,date", *rows, split="unlabelled")
        versions.deploy(archives.import_folder(project, review_model))
        run_jobs()

    return with_texts


def _insights(project):
    project.refresh_from_db()
    return to_dict(live_insights.insights_of(project, live_insights.corpus_of(project), {}))


def _price(project):
    return next(topic for topic in _insights(project)["topics"] if topic["topic"] in ("price", "cost"))


def test_every_label_outranks_the_model_and_only_a_random_sample_corrects_it(project, deploy, entries, reviews):
    deploy([(f"{row['text']} Order {n}.", "") for n, row in enumerate(reviews[:300])])
    everyone_complains = dict.fromkeys(project.categories, "NONE") | {"price": "-1"}
    for entry in entries()[:100]:
        editing.correct(project, entry.id, everyone_complains, origin=Origin.PICKED)
    assert _price(project)["complaints"] >= 100
    assert [_insights(project)["correction"][key] for key in ("method", "confirmed_rows")] == ["held-out", 100]

    sampling.draw(project, 40)
    for _, entry in queues.waiting(project, "random"):
        editing.correct(project, entry.id, everyone_complains)
    assert [_insights(project)["correction"][key] for key in ("method", "audit_rows")] == ["audit", 40]
    before = _price(project)
    assert before["complaints"] < 200 and before["complaints_estimate"] > 0.85
    terms.rename(project, TermKind.CATEGORY, "price", "cost")
    assert _price(project)["complaints_estimate"] == pytest.approx(before["complaints_estimate"])


@pytest.mark.parametrize("are_alike", [True, False])
def test_a_random_sample_corrects_only_the_later_texts_that_are_like_it(
    project, deploy, upload, reviews, run_jobs, are_alike
):
    random.Random(0).shuffle(reviews)
    texts = [(f"{row['text']} Order {n}.",) for n, row in enumerate(reviews[:120])]
    deploy([(*text, "") for text in texts[:60]])
    sampling.draw(project, 25)
    for item, _ in queues.waiting(project, "random"):
        queues.accept(project, item.pk)
    assert "audit-out-of-date" not in {finding["code"] for finding in _insights(project)["findings"]}
    upload("text", *(texts[60:] if are_alike else zip(charged_twice(60))), split="unlabelled")
    run_jobs()
    found = _insights(project)
    assert "audit-out-of-date" in {finding["code"] for finding in found["findings"]}
    assert found["correction"]["audit_rows"] == 25 * are_alike


@pytest.mark.parametrize("are_alike", [True, False])
def test_labelled_rows_correct_the_shares_only_if_they_read_like_the_rest(
    project, upload, reviews, run_jobs, are_alike
):
    random.Random(0).shuffle(reviews)
    # People labelled the texts of one channel, whose wording tells the model nothing.
    upload("text,fit,price", *((f"{row['text']} Sent by app.", row["fit"], row["price"]) for row in reviews[:200]))
    upload("text", *([row["text"] + " Sent by app." * are_alike] for row in reviews[200:400]), split="unlabelled")
    training.start_training(project, preset="fast", deploy=True)
    run_jobs()
    found = _insights(project)
    assert found["correction"]["method"] == ("held-out" if are_alike else "uncorrected")
    assert ("texts-unlike-held-out" in {finding["code"] for finding in found["findings"]}) != are_alike


def test_stored_probabilities_give_the_shares_that_the_models_own_give(project, deploy, reviews, review_model):
    texts = [f"{row['text']} Order {n}." for n, row in enumerate(reviews[:150])]
    deploy([(text, "") for text in texts])
    live, model = _insights(project), sayso.load(review_model)
    corpus = Corpus(model.schema, model.predict(texts, scores=True))
    direct = to_dict(find_insights(corpus, estimator=Estimator(corpus, ModelFacts.of(model))))

    def shares(found):
        return {(one["topic"], one["label"]): one["share"] for one in found["shares"]}

    assert live["correction"]["probabilities"] and shares(live) == pytest.approx(shares(direct), abs=0.005)
    terms.merge(project, TermKind.CATEGORY, "comfort", "fit")
    assert not _insights(project)["correction"]["probabilities"], "the model has none for the two as one"


def test_a_new_issue_is_found_in_a_job_and_one_click_makes_it_a_category(project, deploy, reviews, run_jobs, ann):
    usual = [(row["text"], f"2026-{1 + n % 4:02}-{1 + n % 28:02}") for n, row in enumerate(reviews[:160])]
    wordings = (
        "The {} came with a security tag on",
        "Security tag left on my {}",
        "I cannot get the security tag off the {}",
    )
    things = ("coat", "shirt", "jeans", "jumper", "dress", "jacket", "skirt")
    deploy([*usual, *((wording.format(thing), "2026-04-20") for wording in wordings for thing in things)])
    assert "They will appear below" in ann.get(INSIGHTS).text
    ann.get(f"{INSIGHTS}?category=fit")
    project.refresh_from_db()
    insights = live_insights.insights_of(project, live_insights.corpus_of(project), {})
    waiting, _ = stored.with_groups(project, insights, {})
    assert "themes-pending" in {finding.code for finding in waiting.findings}
    run_jobs()
    page = ann.get(INSIGHTS).text
    assert "They will appear below" not in page and project.jobs.filter(kind="themes").count() == 1

    new = page.partition('id="new"')[2]
    name = re.search(r'name="name" value="(.*?)"', new)[1]
    link = html.unescape(re.search(r'href="([^"]*theme=[^"]*)"', new)[1])
    assert "tag" in name and ann.get(link).text.count("ecurity tag") >= 15
    page = ann.post(f"{INSIGHTS}/categories", {"name": name}, HTTP_REFERER=INSIGHTS, follow=True).text
    assert f"has not learnt “{name}”" in page and "Tracked" in page
    found = _insights(project)
    assert name not in {topic["topic"] for topic in found["topics"]}
    assert "not-learnt" in {finding["code"] for finding in found["findings"]}
    assert "ecurity tag" in project.vocabulary.described[-1].examples[0]
