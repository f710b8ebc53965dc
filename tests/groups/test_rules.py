""" "None of these" is the usual answer."""

import random
from collections import Counter

import pytest

import sayso
from sayso.groups.mentions import answers_by_name
from sayso.groups.rules import Rules
from sayso.schema import Category, Task
from tests.analysis import made_up
from tests.groups.texts import index_of, tickets

NAMES = ["fit", "quality", "comfort", "price", "delivery"]
UNRELATED = ["battery life", "interest rates", "parking", "legroom on the plane", "homework", "sound of the engine"]
PADDING = [
    "I bought it on a Tuesday.",
    "My sister lives in the north.",
    "This is my first review here.",
    "We have two children.",
    "I am writing this on the train.",
    "It was March at the time.",
]


def said(index, texts, names, task=Task.REVIEW):
    categories = [Category(name) for name in names]
    answers = answers_by_name(index, texts, categories, Rules.of(categories, index), task)
    return {(row, one.category, one.label) for row, own in enumerate(answers) for one in own}


@pytest.fixture(scope="module")
def with_all_names(sample_index, sample_texts):
    return said(sample_index, sample_texts, NAMES)


def test_names_alone_find_most_mentions_with_their_tone(with_all_names, sample_rows):
    tones = {"-2": "negative", "-1": "negative", "0": "neutral", "1": "positive", "2": "positive"}
    true = {(at, name, tones[row[name]]) for at, row in enumerate(sample_rows) for name in NAMES if row[name]}
    assert 2 * len(true & with_all_names) > 0.6 * (len(true) + len(with_all_names))


@pytest.mark.parametrize(("seed", "count"), list(enumerate([20, 35, 60, 100, 200, 400])))
def test_a_category_that_nobody_writes_about_gets_no_texts(sample_index, sample_texts, seed, count):
    rows = sorted(random.Random(seed).sample(range(len(sample_texts)), count))
    found = said(sample_index.take(rows), [sample_texts[row] for row in rows], [*UNRELATED, "price"])
    assert {category for _, category, _ in found} == {"price"}


@pytest.mark.parametrize("seed", range(6))
def test_a_categorys_texts_do_not_depend_on_the_other_names(sample_index, sample_texts, with_all_names, seed):
    others = random.Random(seed).sample([*NAMES, *UNRELATED, "size", "cost"], seed)
    names = list(dict.fromkeys([*others, "comfort"]))
    found = said(sample_index, sample_texts, names)
    assert {one for one in found if one[1] in NAMES} == {one for one in with_all_names if one[1] in names}


@pytest.mark.parametrize(("seed", "sentences"), list(enumerate([1, 3, 6])))
def test_neutral_padding_adds_no_mentions(sample_texts, seed, sentences):
    pick = random.Random(seed)
    texts = pick.sample(sample_texts, 150)
    padded = [" ".join([*pick.sample(PADDING, sentences), text]) for text in texts]
    before, after = (Counter(one[1] for one in said(index_of(own), own, NAMES)) for own in (texts, padded))
    # The rules are learnt from the collection, so a doubtful text or two may change sides.
    assert all(0.8 * before[name] <= after[name] <= before[name] + 3 for name in NAMES), (before, after)


def test_a_class_that_nobody_writes_about_gets_no_tickets():
    texts = tickets()
    found = said(index_of(texts), texts, ["password", "invoice", "printer", "holiday pay"], Task.MULTI_CLASS)
    assert Counter(label for _, _, label in found) == {"password": 8, "invoice": 8, "printer": 8}


@pytest.mark.parametrize("verb", [sayso.insights, sayso.train])
def test_names_that_do_not_say_what_texts_are_about_give_no_figures(verb):
    with pytest.raises(sayso.SaysoError, match="label ten texts of each") as refused:
        verb(
            [{"text": text} for text in tickets()], categories=["type A", "rhetorical", "fragment"], task="multi-class"
        )
    assert refused.value.code == "names-do-not-fit"


def test_a_broad_class_that_half_the_tickets_are_about_is_found():
    rows = made_up.tickets()[::3][:120]
    texts = [row["text"] for row in rows]
    found = said(index_of(texts), texts, ["account", "billing", "holiday pay"], Task.MULTI_CLASS)
    assert {(at, label) for at, _, label in found} == {(at, row["label"]) for at, row in enumerate(rows)}
