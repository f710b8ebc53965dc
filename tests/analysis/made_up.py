"""Predictions drawn at random, with a truth that can be planted in them."""

import random
from dataclasses import replace
from datetime import date, timedelta

from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.trends import Timeline
from sayso.schema import Answer, Evidence, Prediction, Schema, Task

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


def with_dates_shuffled(predictions, seed):
    days = [one.columns["date"] for one in predictions]
    random.Random(seed).shuffle(days)
    return [replace(one, columns={**one.columns, "date": day}) for one, day in zip(predictions, days, strict=True)]


def corpus_of(predictions, schema=REVIEWS, **options):
    return Corpus(schema, predictions, InsightOptions(**options))


def changes_in(predictions):
    return Timeline(corpus_of(predictions), Selection(), None).changes.call_outs()


def finds_the_drop(changes):
    return any(
        (one.subject.segment, one.subject.category, one.verdict) == ("Coat", "quality", "bad") for one in changes
    )
