"""What the complaints of one problem are about."""

from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection, Share
from sayso.analysis.comparisons.significance import p_value
from sayso.analysis.comparisons.trends import Timeline, Trend
from sayso.analysis.problems.quotes import Quote, Quoter
from sayso.embedding.embedder import Embedder
from sayso.text.phrases import name_in_words
from sayso.themes.sub_themes import sub_themes
from sayso.themes.theme import Theme

MOST_THEMES = 5


@dataclass(frozen=True)
class SubTheme:
    name: str
    keywords: tuple[str, ...]
    texts: Share  # of all texts. Nobody has labelled sub-themes, so this is a count and is not corrected
    trend: Trend | None
    quotes: list[Quote]


def find_sub_themes(
    problem: Selection, timeline: Timeline, quoter: Quoter, embedder: Embedder, problems: int
) -> list[SubTheme]:
    """Largest first. They are found in all segments and over the whole time, and counted in the problem's own."""
    corpus, whole = timeline.estimator.corpus, timeline.whole(problem.anywhere)
    answers = np.flatnonzero(corpus.answer_mask(whole))
    phrases = [corpus.evidence(answer) for answer in answers.tolist()]
    # Labels from people come with no evidence, so whole texts are grouped, at times by what else they speak of.
    found, categories = [], {name_in_words(name) for name in corpus.schema.categories}
    themes = sub_themes(phrases, topic=problem.topic or "", most=MOST_THEMES, embedder=embedder)
    for theme in (one for one in themes if name_in_words(one.name) not in categories):
        rows = tuple(corpus.answer_text[answers[list(theme.rows)]].tolist())
        found.append(count_theme(problem, replace(theme, rows=rows), timeline, quoter, problems))
    return sorted((theme for theme in found if theme.texts.count), key=lambda theme: -theme.texts.count)


def count_theme(problem: Selection, theme: Theme, timeline: Timeline, quoter: Quoter, problems: int) -> SubTheme:
    """`theme.rows` are positions in the corpus. `problems` is the number of them whose themes are being tested."""
    texts = timeline.estimator.share(replace(problem, theme=theme.name, rows=theme.rows))
    trend = _tested(timeline.trend(texts.selection), problems * MOST_THEMES)
    quotes = quoter.choose(_most_typical(timeline.estimator.corpus, texts), most=2) if texts.count else []
    return SubTheme(theme.name, theme.keywords, texts, trend, quotes)


def _most_typical(corpus: Corpus, texts: Share) -> Selection:
    return replace(texts.selection, rows=tuple(corpus.rows_of(texts.selection)[: max(texts.count // 3, 3)]))


def _tested(trend: Trend | None, comparisons: int) -> Trend | None:
    """The search for changes does not know of sub-themes, so the latest stretch of each is tested here."""
    if not trend or not (change := trend.change):
        return trend
    chance = p_value(*np.array([change.share.count, change.share.total, change.other.count, change.other.total]))
    return replace(trend, change=replace(change, adjusted_p=min(float(chance) * comparisons, 1)))
