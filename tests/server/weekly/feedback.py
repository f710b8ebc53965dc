"""Weeks of feedback made from the sample's reviews, and an issue to plant among them."""

import csv
import itertools
import random
from datetime import date, timedelta

_MONDAY = date(2026, 10, 5)


def dated(texts, week):
    days = itertools.cycle(_MONDAY + timedelta(weeks=week, days=day) for day in range(7))
    return [{"text": text, "date": day.isoformat()} for text, day in zip(texts, days, strict=False)]


def ordinary_weeks(sample, count, size):
    with sample.open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    random.Random(0).shuffle(texts)
    return [dated(texts[week * size : (week + 1) * size], week) for week in range(count)]


def _combined(seed, count, *parts):
    return [" ".join(words) for words in random.Random(seed).sample(list(itertools.product(*parts)), count)]


def charged_twice(count, seed=0):
    return _combined(
        seed,
        count,
        ["My card was", "My credit card got", "My bank account was", "Our debit card has been"],
        ["charged twice", "billed twice", "charged two times", "double charged"],
        ["at checkout.", "for one payment.", "by your website.", "when paying online."],
    )


def moths(count):
    return _combined(
        0,
        count,
        ["There were", "I found", "We discovered"],
        ["live moths", "dead insects", "moth larvae", "little bugs"],
        ["crawling inside.", "all over it.", "in the folds."],
    )
