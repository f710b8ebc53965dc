"""For each category, its mentions and their mix. For a classifier, the share of each label."""

from dataclasses import dataclass, replace

from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.reliability import Reliability, reliability
from sayso.text.sentiment_words import Tone


@dataclass(frozen=True)
class TopicShares:
    """All are shares of the texts. A classifier has only `mentions`, and a scale with no known tone no `sides`."""

    name: str
    mentions: Share
    labels: dict[str, Share]
    sides: dict[Tone, Share]
    net: Estimate | None  # praise less complaints, as a share of the mentions
    reliability: Reliability | None

    @property
    def problem(self) -> Share:
        """The complaints or, where no label is known to be bad, the mentions."""
        return self.sides.get(Tone.BAD, self.mentions)


def topic_shares(estimator: Estimator, scope: Selection) -> list[TopicShares]:
    """Those with the most complaints, or else the most mentions, come first."""
    corpus, topics = estimator.corpus, []
    scale, tones = corpus.schema.labels if corpus.is_review else (), list(Tone) if corpus.has_sentiment else []
    for name in (topic for topic in corpus.topics if scope.topic in (None, topic)):
        about = corpus.about(name, scope)
        mentions = estimator.share(about)
        labels = {label: estimator.share(replace(about, label=label)) for label in scale}
        sides = {side: estimator.share(replace(about, tone=side)) for side in tones}
        net = estimator.net(mentions, sides[Tone.GOOD].count, sides[Tone.BAD].count) if sides else None
        trusted = reliability(corpus, sides.get(Tone.BAD, mentions).selection, estimator.model)
        topics.append(TopicShares(name, mentions, labels, sides, net, trusted))
    return sorted(topics, key=lambda topic: (-topic.problem.estimate.value, -topic.mentions.estimate.value))
