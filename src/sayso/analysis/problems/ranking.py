"""What to fix first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.trends import Timeline, Trend
from sayso.analysis.problems.phrases import Phrase, PhraseFinder
from sayso.analysis.problems.quotes import Quote, choose_quotes
from sayso.analysis.shares.reliability import Reliability, reliability

MOST_PROBLEMS = 12
_CANDIDATES = 60


@dataclass(frozen=True)
class Problem:
    topic: str
    segment: str | None
    texts: Share
    elsewhere: Share | None  # the same topic in the other segments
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
            topic=share.selection.topic or "",
            segment=share.selection.segment,
            texts=share,
            elsewhere=corpus.share(share.selection.elsewhere) if share.selection.segment != scope.segment else None,
            trend=timeline.trend(share.selection),
            quotes=choose_quotes(corpus, share.selection, current[share].selection),
            phrases=finder.find(share.selection, 4),
            reliability=reliability(corpus, share.selection, metrics),
        )
        for share in ranked[:MOST_PROBLEMS]
    ]


def _commonest(corpus: Corpus, scope: Selection) -> list[Selection]:
    chosen = corpus.answer_mask(replace(scope, tone=corpus.trouble))
    # Labels that are neither good nor bad have nothing to fix in any one product, so they are ranked whole.
    width = len(corpus.segments) if corpus.trouble and corpus.is_split(scope) else 1
    cells = corpus.answer_topic[chosen] * width + corpus.text_segment[corpus.answer_text[chosen]] % width
    found, counts = np.unique(cells, return_counts=True)
    selections = []
    for cell in found[np.argsort(-counts, kind="stable")[:_CANDIDATES]].tolist():
        topic, segment = divmod(cell, width)
        place = replace(scope, segment=corpus.segments[segment]) if width > 1 else scope
        selections.append(corpus.about(corpus.topics[topic], place, corpus.trouble))
    return selections


def _current(corpus: Corpus, share: Share, timeline: Timeline) -> Share:
    """The part of the texts that shows how things stand now."""
    change = timeline.changes.of(timeline.whole(share.selection))
    if not change or not change.beyond_chance or not (end := change.share.selection.end):
        return share
    afterwards = corpus.share(share.selection.between(end + timedelta(days=1), None))
    return afterwards if afterwards.total else corpus.share(change.share.selection)
