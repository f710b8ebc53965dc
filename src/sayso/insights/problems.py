"""What to fix first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np

from sayso.insights.cells import is_split
from sayso.insights.corpus import Corpus
from sayso.insights.phrases import Phrase, PhraseFinder
from sayso.insights.reliability import Reliability, reliability
from sayso.insights.selection import Selection, Share
from sayso.insights.trends import Timeline, Trend

MOST_PROBLEMS = 12
_CANDIDATES = 60
_QUOTES = 3
_CONTEXT = 50
_LONGEST_QUOTE = 160


@dataclass(frozen=True)
class Quote:
    """Evidence, with the rest of its text where that is short."""

    row: int
    before: str
    evidence: str
    after: str


@dataclass(frozen=True)
class Problem:
    topic: str
    segment: str | None
    texts: Share
    trend: Trend | None
    quotes: list[Quote]
    phrases: list[Phrase]
    reliability: Reliability | None


def rank_problems(
    corpus: Corpus, scope: Selection, timeline: Timeline, finder: PhraseFinder, metrics: Mapping[str, Any] | None
) -> list[Problem]:
    """By the number of complaints or, where their rate has changed beyond chance, the number at today's rate."""
    candidates = [corpus.share(selection) for selection in _commonest(corpus, scope)]
    current = {share: _current(corpus, share, timeline) for share in candidates}
    ranked = sorted(candidates, key=lambda share: -round(current[share].value * share.total, 6))
    return [
        Problem(
            topic=share.selection.category or share.selection.label or "",
            segment=share.selection.segment,
            texts=share,
            trend=timeline.trend(_over_time(corpus, share.selection, timeline)),
            quotes=_quotes(corpus, share.selection, current[share].selection),
            phrases=finder.find(share.selection, 4),
            reliability=reliability(corpus, share.selection, metrics),
        )
        for share in ranked[:MOST_PROBLEMS]
    ]


def _commonest(corpus: Corpus, scope: Selection) -> list[Selection]:
    chosen = corpus.answer_mask(replace(scope, polarity=corpus.trouble))
    width = max(len(corpus.segments), 1)
    cells = corpus.answer_topic[chosen] * width + corpus.text_segment[corpus.answer_text[chosen]]
    found, counts = np.unique(cells, return_counts=True)
    selections = []
    for cell in found[np.argsort(-counts, kind="stable")[:_CANDIDATES]].tolist():
        topic, segment = divmod(cell, width)
        place = replace(scope, segment=corpus.segments[segment]) if is_split(corpus, scope) else scope
        selections.append(corpus.about(corpus.topics[topic], place, corpus.trouble))
    return selections


def _over_time(corpus: Corpus, selection: Selection, timeline: Timeline) -> Selection:
    """The same subject, as the timeline knows it. A classifier's label carries its own polarity."""
    polarity = selection.polarity if corpus.is_review else None
    return replace(selection, polarity=polarity, start=timeline.scope.start, end=timeline.scope.end)


def _current(corpus: Corpus, share: Share, timeline: Timeline) -> Share:
    """The part of the texts that shows how things stand now."""
    change = timeline.changes.of(_over_time(corpus, share.selection, timeline))
    if not change or not change.beyond_chance or not (end := change.share.selection.end):
        return share
    afterwards = corpus.share(share.selection.between(end + timedelta(days=1), None))
    return afterwards if afterwards.total else change.share


def _quotes(corpus: Corpus, selection: Selection, current: Selection) -> list[Quote]:
    """The surest answers, current ones first, that do not repeat each other."""
    answers = np.flatnonzero(corpus.answer_mask(selection))
    order = np.lexsort((-corpus.answer_confidence[answers], ~corpus.answer_mask(current)[answers]))
    chosen: dict[int, set[str]] = {}
    spare = {}
    for answer in answers[order][:200].tolist():
        words = set(corpus.searchable_evidence[answer].split())
        if words and all(len(words & other) < 0.6 * min(len(words), len(other)) for other in chosen.values()):
            chosen[answer] = words
        elif words:
            spare[answer] = words
        if len(chosen) == _QUOTES:
            break
    quotes = {
        (quote.before, quote.evidence, quote.after): quote for quote in (_quote(corpus, a) for a in chosen | spare)
    }
    return list(quotes.values())[:_QUOTES]


def _quote(corpus: Corpus, answer: int) -> Quote:
    prediction = corpus.predictions[corpus.answer_text[answer]]
    spans, text = corpus.answers[answer].evidence, prediction.text
    if not spans:
        return Quote(prediction.row, _shortened(text), "", "")
    before, after = text[: spans[0].start], text[spans[0].end :]
    return Quote(
        prediction.row,
        before if len(before) <= _CONTEXT else "… ",
        _shortened(spans[0].text),
        after if len(after) <= _CONTEXT else " …",
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
