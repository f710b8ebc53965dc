"""For each category, its mentions and their mix. For a classifier, the share of each label."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share, Tone
from sayso.analysis.comparisons.significance import net_interval
from sayso.analysis.shares.reliability import Reliability, reliability


@dataclass(frozen=True)
class TopicCounts:
    name: str
    mentions: Share
    # Shares of the mentions. A classifier has neither, and a scale with no known side has no `sides`.
    labels: dict[str, Share]
    sides: dict[Tone, Share]
    reliability: Reliability | None

    @property
    def net(self) -> float | None:
        """Praise less complaints, as a share of the mentions."""
        if not self.sides or not self.mentions.count:
            return None
        return self.sides[Tone.GOOD].value - self.sides[Tone.BAD].value

    @property
    def net_interval(self) -> tuple[float, float] | None:
        if self.net is None:
            return None
        return net_interval(self.sides[Tone.GOOD].count, self.sides[Tone.BAD].count, self.mentions.count)

    @property
    def trouble(self) -> Share:
        return self.sides.get(Tone.BAD, self.mentions)


def count_topics(corpus: Corpus, scope: Selection, metrics: Mapping[str, Any] | None) -> list[TopicCounts]:
    """Those with the most complaints, or else the most mentions, come first."""
    chosen = corpus.answer_mask(scope)
    texts = int(corpus.text_mask(scope.base).sum())
    topics = []
    for index, name in enumerate(corpus.topics):
        if scope.topic not in (None, name):
            continue
        given = corpus.answer_label[chosen & (corpus.answer_topic == index)]
        mentions = Share(len(given), texts, corpus.about(name, scope))
        labels = _labels(corpus, mentions, given) if corpus.is_review else {}
        sides = _sides(corpus, mentions, labels) if corpus.has_sentiment else {}
        trouble = sides.get(Tone.BAD, mentions)
        topics.append(TopicCounts(name, mentions, labels, sides, reliability(corpus, trouble.selection, metrics)))
    return sorted(topics, key=lambda topic: (-topic.trouble.count, -topic.mentions.count))


def _labels(corpus: Corpus, mentions: Share, given: np.ndarray) -> dict[str, Share]:
    counts = np.bincount(given, minlength=len(corpus.schema.labels)).tolist()
    return {
        label: Share(count, mentions.count, replace(mentions.selection, label=label))
        for label, count in zip(corpus.schema.labels, counts, strict=True)
    }


def _sides(corpus: Corpus, mentions: Share, labels: Mapping[str, Share]) -> dict[Tone, Share]:
    sides = {}
    for side in Tone:
        count = sum(share.count for label, share in labels.items() if corpus.tone(label) is side)
        sides[side] = Share(count, mentions.count, replace(mentions.selection, tone=side))
    return sides
