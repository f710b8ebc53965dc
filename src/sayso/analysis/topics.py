"""For each category, its mentions and their mix. For a classifier, the share of each label."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sayso.analysis.chance import net_interval
from sayso.analysis.corpus import Corpus
from sayso.analysis.reliability import Reliability, reliability
from sayso.analysis.selection import Polarity, Selection, Share


@dataclass(frozen=True)
class Topic:
    name: str
    mentions: Share
    # Shares of the mentions. A classifier has neither, and a scale with no known side has no `sides`.
    labels: dict[str, Share]
    sides: dict[Polarity, Share]
    reliability: Reliability | None

    @property
    def net(self) -> float | None:
        """Praise less complaints, as a share of the mentions."""
        if not self.sides or not self.mentions.count:
            return None
        return self.sides[Polarity.GOOD].value - self.sides[Polarity.BAD].value

    @property
    def net_interval(self) -> tuple[float, float] | None:
        if self.net is None:
            return None
        return net_interval(self.sides[Polarity.GOOD].count, self.sides[Polarity.BAD].count, self.mentions.count)

    @property
    def trouble(self) -> Share:
        return self.sides.get(Polarity.BAD, self.mentions)


def count_topics(corpus: Corpus, scope: Selection, metrics: Mapping[str, Any] | None) -> list[Topic]:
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
        trouble = sides.get(Polarity.BAD, mentions)
        topics.append(Topic(name, mentions, labels, sides, reliability(corpus, trouble.selection, metrics)))
    return sorted(topics, key=lambda topic: (-topic.trouble.count, -topic.mentions.count))


def _labels(corpus: Corpus, mentions: Share, given: np.ndarray) -> dict[str, Share]:
    counts = np.bincount(given, minlength=len(corpus.schema.labels)).tolist()
    return {
        label: Share(count, mentions.count, replace(mentions.selection, label=label))
        for label, count in zip(corpus.schema.labels, counts, strict=True)
    }


def _sides(corpus: Corpus, mentions: Share, labels: Mapping[str, Share]) -> dict[Polarity, Share]:
    sides = {}
    for side in Polarity:
        count = sum(share.count for label, share in labels.items() if corpus.polarity(label) is side)
        sides[side] = Share(count, mentions.count, replace(mentions.selection, polarity=side))
    return sides
