"""Whether the intervals hold the truth, for a made-up year of reviews and a model that makes mistakes."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.contrast import compare
from sayso.analysis.comparisons.trends import Timeline
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.topics import topic_shares
from sayso.text.sentiment_words import Tone
from tests.analysis.made_up import OCTOBER, as_a_model_would, corpus_of, model_tested_on, reviews


def _complaints(product, category, day):
    """Delivery gets worse in October, and hats fit badly. Price and comfort do a little of the same."""
    if category in ("delivery", "price") and day >= OCTOBER:
        return 0.6 if category == "delivery" else 0.35
    if category in ("fit", "comfort") and product == "Hat":
        return 0.6 if category == "fit" else 0.35
    return 0.2


def estimates_and_truths(seed, skill, *, scores=True):
    """For each kind of figure: (corrected estimate, uncorrected estimate, true value)."""
    truths = reviews(seed, 2000, _complaints)
    said = corpus_of(as_a_model_would(truths, skill, seed, scores=scores))
    model = model_tested_on(reviews(seed + 10_000, 150, _complaints), skill, seed + 10_000)
    found = [_figures(one) for one in (Estimator(said, model), Estimator(said), Estimator(corpus_of(truths)))]
    return {
        kind: [
            (corrected, counted, true.value)
            for corrected, counted, true in zip(*(one[kind] for one in found), strict=True)
        ]
        for kind in found[0]
    }


def _figures(estimator):
    figures, timeline = defaultdict(list), Timeline(estimator, Selection(), None)
    for topic in sorted(topic_shares(estimator, Selection()), key=lambda topic: topic.name):
        subject = Selection(topic.name, tone=Tone.BAD)
        before, after = subject.between(None, date(2026, 9, 30)), subject.between(OCTOBER, None)
        hats = replace(subject, segment="Hat")
        figures["Shares"] += [share.estimate for share in topic.labels.values()]
        figures["Net sentiment"].append(topic.net)
        figures["Months of a trend"] += [share.estimate for _, share in timeline.trend(subject).points]
        figures["Changes"].append(compare(estimator, subject, after, before).difference)
        figures["Differences between products"].append(compare(estimator, hats, hats, hats.elsewhere).difference)
    return figures


def coverage(rows, which=0):
    return sum(row[which].low <= row[2] <= row[which].high for row in rows) / len(rows)
