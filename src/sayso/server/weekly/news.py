"""What the latest texts have to tell: new issues and rises in complaints."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.periods import period_of
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.changes import Changes
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.wording import subject_name
from sayso.api.collection import writers_words
from sayso.api.grouping import are_reviews
from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space, centre_of
from sayso.groups.emerging import EmergingGroup, find_emerging
from sayso.numerics import Floats
from sayso.schema import Prediction, Progress
from sayso.server.weekly import alerts
from sayso.server.weekly.models import AlertKind
from sayso.server.weekly.window import Window
from sayso.server.workspace.models import Project
from sayso.server.workspace.models.vocabulary import TermKind
from sayso.text.sentiment_words import Tone

_QUOTES, _LONGEST_QUOTE = 3, 200
# Two groups of texts are one issue if what their most typical texts share is this similar.
_SAME_ISSUE, _TYPICAL_TEXTS = 0.65, 30
# The analysis compares periods, so the earlier texts and the latest are dated as two days.
_BEFORE, _NOW = date(2001, 1, 1), date(2001, 1, 2)


@dataclass(frozen=True)
class News:
    """It becomes an alert, unless one with this kind and subject is remembered."""

    kind: AlertKind
    subject: str
    title: str
    message: str
    rows: list[int]  # ids
    quotes: list[tuple[int, int, int]] = field(default_factory=list)
    keywords: tuple[str, ...] = ()


def find_issues(
    project: Project, corpus: Corpus, window: Window, progress: Callable[[Progress], None]
) -> tuple[list[News], set[int]]:
    """Each issue once, and the positions of all of their texts."""
    said = corpus.predictions
    texts = [one.text for one in said]
    index = PhraseIndex.of(writers_words(texts)[0])
    themes = find_emerging(index, window.recent, window.earlier, are_reviews=are_reviews(index, corpus))
    if not themes:
        return [], set()
    space = Space.around(index.mean)

    def centre(positions: Sequence[int]) -> Floats:
        return _shared_meaning(positions[:_TYPICAL_TEXTS], index, space)

    # An issue's name and texts change from week to week, so it is known again by what its texts say.
    position_of = {one.row: position for position, one in enumerate(said)}
    known = {
        alert.subject: centre(positions)
        for alert in alerts.remembered(project, AlertKind.NEW_ISSUE)
        if (positions := [position_of[row] for row in alert.rows if row in position_of])
    }
    issues: dict[str, EmergingGroup] = {}
    for theme in themes:
        own = centre(theme.rows)
        similarity, subject = max(((float(own @ other), name) for name, other in known.items()), default=(0, ""))
        if similarity < _SAME_ISSUE:
            subject = f"like #{said[theme.rows[0]].row} of {len(said)}"
            known[subject] = own
        issues[subject] = _joined(issues[subject], theme) if subject in issues else theme
    found = [_issue(subject, theme, said, window) for subject, theme in issues.items()]
    return found, {position for theme in themes for position in theme.rows}


def _shared_meaning(texts: Sequence[int], index: PhraseIndex, space: Space) -> Floats:
    """A review says other things too, so each counts with its one phrase that is most like the other texts."""
    phrases = [space.place(index.vectors(own)) for text in texts if len(own := index.phrases_of([text]))]
    whole = np.concatenate(phrases).sum(axis=0)
    return centre_of(np.stack([own[np.argmax(own @ (whole - own.sum(axis=0)))] for own in phrases]))


def _joined(theme: EmergingGroup, other: EmergingGroup) -> EmergingGroup:
    rows = tuple(dict.fromkeys(theme.rows + other.rows))
    return replace(theme, rows=rows, size=len(rows), earlier_share=theme.earlier_share + other.earlier_share)


def _issue(subject: str, theme: EmergingGroup, said: Sequence[Prediction], window: Window) -> News:
    members = [said[position] for position in theme.rows[: alerts.MOST_ROWS]]
    before = f"{theme.earlier_share:.1%}" if theme.earlier_share else "none"
    message = (
        f"{theme.size:,} of the {len(window.recent):,} {window.name} ({theme.size / len(window.recent):.0%}) "
        f"mention it, against {before} of the {len(window.earlier):,} before."
    )
    quotes = list(_places(theme.examples, members))[:_QUOTES]
    title = f"{alerts.NEW_ISSUE}: {theme.name}"
    return News(AlertKind.NEW_ISSUE, subject, title, message, [one.row for one in members], quotes, theme.keywords)


def _places(quotes: Sequence[str], members: Sequence[Prediction]) -> Iterator[tuple[int, int, int]]:
    for quote in quotes:
        pattern = re.compile(r"\s+".join(map(re.escape, quote.split())))
        for one in members:
            if found := pattern.search(one.text):
                yield one.row, found.start(), min(found.end(), found.start() + _LONGEST_QUOTE)
                break


def find_rises(project: Project, whole: Corpus, window: Window) -> list[News]:
    """Of complaints or, where no label is known to be bad, of any topic. The model's answers are compared."""
    if not (window.recent and window.earlier):
        return []
    corpus = _two_days(whole, window)
    periods = [period_of(_BEFORE, "day"), period_of(_NOW, "day")]
    found = []
    for change in Changes(Estimator(corpus), Selection(), periods, last_only=True).call_outs():
        if not change.is_higher or corpus.problem_tone not in (None, change.side):
            continue
        about, now, before = change.subject, change.share, change.other
        name = f"{about.segment}: {subject_name(about)}" if about.segment else subject_name(about)
        among = f"the {now.total:,} that mention the topic" if change.of_mentions else f"{now.total:,}"
        message = (
            f"Among the {window.name}, the model finds it in {now.count:,} of {among} ({now.value:.0%}), "
            f"against {before.value:.0%} before. That is more than chance would give."
        )
        answers = np.flatnonzero(corpus.answer_mask(now.selection))
        answers = answers[np.argsort(-corpus.answer_confidence[answers], kind="stable")].tolist()
        rows = list(dict.fromkeys(corpus.predictions[corpus.answer_text[answer]].row for answer in answers))
        quotes = [_evidence(corpus, answer) for answer in answers[:_QUOTES]]
        # By key, so that renaming a category does not make its rise news again.
        topic = project.vocabulary.find(TermKind.CATEGORY if corpus.is_review else TermKind.LABEL, about.topic or "")
        subject = f"{topic or ''}/{about.segment or ''}"
        found.append(News(AlertKind.RISE, subject, f"{name} rose", message, rows[: alerts.MOST_ROWS], quotes))
    return _one_for_each_cause(project, found)


def _one_for_each_cause(project: Project, rises: list[News]) -> list[News]:
    """The same texts can raise several topics. The one that has been told of is kept, or else the clearest."""
    told = set(alerts.remembered(project, AlertKind.RISE).values_list("subject", flat=True))
    kept: list[News] = []
    for rise in sorted(rises, key=lambda rise: rise.subject not in told):
        rows = set(rise.rows)
        if not any(2 * len(rows.intersection(other.rows)) > len(rows) for other in kept):
            kept.append(rise)
    return kept


def _two_days(corpus: Corpus, window: Window) -> Corpus:
    def dated(position: int, day: date) -> Prediction:
        segment = corpus.segments[corpus.text_segment[position]] if corpus.by else ""
        return replace(corpus.model_predictions[position], columns={"day": day.isoformat(), "segment": segment})

    predictions = [dated(one, _BEFORE) for one in window.earlier] + [dated(one, _NOW) for one in window.recent]
    good, bad = (
        tuple(label for label in corpus.tones if corpus.tones[label] is tone) for tone in (Tone.GOOD, Tone.BAD)
    )
    options = InsightOptions("day", "segment" if corpus.by else "", "", good=good, bad=bad)
    return Corpus(corpus.schema, predictions, options)


def _evidence(corpus: Corpus, answer: int) -> tuple[int, int, int]:
    said, spans = corpus.predictions[corpus.answer_text[answer]], corpus.answers[answer].evidence
    start, end = (spans[0].start, spans[0].end) if spans else (0, len(said.text))
    return said.row, start, min(end, start + _LONGEST_QUOTE)
