"""Predictions drawn at random, with a truth that can be planted in them."""

import random
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from scipy.special import softmax

from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.trends import Timeline
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.groups.checks import Issue, Kind
from sayso.groups.group import Quote
from sayso.model.held_out import HeldOut
from sayso.schema import Answer, Evidence, Example, Prediction, Schema, Task, labels_of

SIDES = ("negative", "neutral", "positive")
REVIEWS = Schema(Task.REVIEW, SIDES, ("fit", "quality", "comfort", "price", "delivery"))
PRODUCTS = ("Boots", "Coat", "Hat", "Scarf", "Socks")
OCTOBER = date(2026, 10, 1)
USUAL_COMPLAINTS = 0.2
_WORDS = {"negative": "is a let-down", "neutral": "is so-so", "positive": "is a delight"}


def prediction(row, *answers, confidence=0.8, **columns):
    """Each answer is (category, label, evidence), and the text is the evidence joined up."""
    text, made = "", []
    for category, label, words in answers:
        made.append(Answer(category, label, confidence, (Evidence(len(text), len(text) + len(words), words),)))
        text += words + ". "
    return Prediction(row, text.strip() or "Nothing to add.", tuple(made), columns=columns)


def reviews(seed=0, count=2000, complaints=lambda product, category, day: USUAL_COMPLAINTS):
    """A year of reviews. Each mentions a category 40% of the time; `complaints` is the share of those that are bad."""
    chance = random.Random(seed)
    result = []
    for row in range(count):
        product, day = chance.choice(PRODUCTS), date(2026, 1, 1) + timedelta(days=chance.randrange(365))
        answers = []
        for category in REVIEWS.categories:
            if chance.random() < 0.4:
                draw = chance.random()
                label = SIDES[0 if draw < complaints(product, category, day) else 1 if draw > 0.9 else 2]
                answers.append((category, label, f"The {category} {_WORDS[label]}"))
        result.append(prediction(row, *answers, date=day.isoformat(), product=product))
    return result


def drop_to(share):
    """From October, this share of what is said of the coat's quality is a complaint."""

    def complaints(product, category, day):
        return share if (product, category) == ("Coat", "quality") and day >= OCTOBER else USUAL_COMPLAINTS

    return complaints


def _guesses(truths, skill, seed):
    """A model that is too sure of itself, and too quick to see a complaint. At a `skill` of 4 it is seldom wrong."""
    said = [dict(labels_of(one)) for one in truths]
    truth = np.array([[REVIEWS.answers.index(one.get(name, "NONE")) for name in REVIEWS.categories] for one in said])
    noise = np.random.default_rng(seed).normal(size=(*truth.shape, 5))
    signs = skill * np.eye(4)[truth] + noise[..., :4]
    # A mention is easier to see than its sentiment.
    mention = (skill * ((truth > 0) - 0.5) + noise[..., 4])[..., None] * [0, 1, 1, 1]
    return softmax(1.2 * skill * (signs + mention) + np.log([0.5, 0.3, 0.02, 0.18]), axis=-1), truth


def as_a_model_would(truths, skill, seed, *, scores=True):
    predictions = []
    for truth, table in zip(truths, _guesses(truths, skill, seed)[0].tolist(), strict=True):
        own = {
            name: dict(zip(REVIEWS.answers, row, strict=True))
            for name, row in zip(REVIEWS.categories, table, strict=True)
        }
        best = {name: max(row, key=row.get) for name, row in own.items()}
        answers = (Answer(name, label, min(own[name][label], 0.99)) for name, label in best.items() if label != "NONE")
        predictions.append(replace(truth, labels=tuple(answers), scores=own if scores else None))
    return predictions


def model_tested_on(truths, skill, seed):
    probabilities, truth = _guesses(truths, skill, seed)
    return ModelFacts(REVIEWS, HeldOut(probabilities=probabilities, truth=truth, answers=probabilities.argmax(axis=2)))


def labelled(truths, positions):
    return {at: Example(truths[at].text, labels_of(truths[at])) for at in positions}


def with_dates_shuffled(predictions, seed):
    days = [one.columns["date"] for one in predictions]
    random.Random(seed).shuffle(days)
    return [replace(one, columns={**one.columns, "date": day}) for one, day in zip(predictions, days, strict=True)]


def issue_of(predictions, words, name=None, kind=Kind.COMPLAINT, doubt=0.2):
    """The texts that hold these words, as if they had been found."""
    quotes = [
        Quote(at, start, start + len(words), words)
        for at, one in enumerate(predictions)
        if (start := one.text.find(words)) >= 0
    ]
    size, rows, spans = len(quotes), tuple(one.row for one in quotes), tuple((one.start, one.end) for one in quotes)
    low, high = round(size * (1 - doubt)), round(size * (1 + doubt))
    return Issue(name or words, (), size, rows, (words,), kind, low, high, 0, 0, spans, tuple(quotes[:3]), ())


def corpus_of(predictions, schema=REVIEWS, **options):
    return Corpus(schema, predictions, InsightOptions(**options))


def changes_in(predictions):
    return Timeline(Estimator(corpus_of(predictions)), Selection(), None).changes.call_outs()


def finds_the_drop(changes):
    return any(
        (one.subject.segment, one.subject.category, one.verdict) == ("Coat", "quality", "bad") for one in changes
    )


def tickets():
    """A year of tickets as records. Twenty in December are about parcels that came soaked, as none were before."""
    usual = {
        "account": [
            "I cannot log in to my account",
            "My password reset link has expired",
            "Please change my email address",
        ],
        "billing": ["I was charged twice for my order", "Send me a copy of the invoice", "When will my refund be paid"],
    }
    soaked = [
        "The parcel arrived soaking wet",
        "My parcel was left in the rain and got wet",
        "The box came wet through",
    ]
    openings, endings = (
        ("", "Hello, ", "Hi team, ", "Good morning, "),
        (".", ", thanks.", ", please help.", " today.", "!"),
    )
    chance = random.Random(0)
    kinds = [(label, texts, 1 + row % 12) for label, texts in usual.items() for row in range(180)]
    return [
        {
            "text": chance.choice(openings) + chance.choice(texts) + chance.choice(endings),
            "date": f"2026-{month:02}-{chance.randint(1, 28):02}",
            "label": label,
        }
        for label, texts, month in chance.sample([*kinds, *[("billing", soaked, 12)] * 20], len(kinds) + 20)
    ]
