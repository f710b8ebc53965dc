"""Groups of similar texts that have appeared or surged, whether or not a category exists for them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import Period
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.shares.estimator import Estimator
from sayso.embedding.embedder import Embedder
from sayso.schema import Progress
from sayso.themes.emerging import EmergingTheme, find_emerging


@dataclass(frozen=True)
class NewIssue:
    theme: EmergingTheme
    period: Period
    texts: Share  # of the period's texts
    topic: str | None  # the category or label that most of them have, if there is one


def find_new_issues(
    estimator: Estimator,
    scope: Selection,
    period: Period,
    embedder: Embedder,
    progress: Callable[[Progress], None] | None,
) -> list[NewIssue]:
    """The strongest first. `scope` takes in the earlier texts too. A topic in it keeps only that topic's issues."""
    corpus, now = estimator.corpus, scope.base.between(period.start, period.end)
    # Set against all of the past, something that began years ago would stay new for ever.
    memory = max(timedelta(days=366), 3 * (period.end - period.start))
    before = scope.base.between(period.start - memory, period.start - timedelta(days=1))
    recent, earlier = (np.flatnonzero(corpus.text_mask(part)).tolist() for part in (now, before))
    if not recent or not earlier:
        return []
    issues = []
    all_texts = [one.text for one in corpus.predictions]
    for theme in find_emerging(all_texts, recent, earlier, embedder=embedder, progress=progress):
        texts = estimator.share(replace(now, theme=theme.name, rows=theme.rows))
        issues.append(NewIssue(theme, period, texts, _usual_topic(corpus, texts)))
    return [issue for issue in issues if scope.topic in (None, issue.topic)]


def _usual_topic(corpus: Corpus, texts: Share) -> str | None:
    counts = Counter(corpus.answer_topic[corpus.answer_mask(texts.selection)].tolist())
    return next((corpus.topics[topic] for topic, count in counts.most_common(1) if 2 * count > texts.count), None)
