"""Issues, and complaints about a category, that are commoner in the latest texts than before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.significance import FALSE_ALARMS, FEWEST_TEXTS, p_value
from sayso.analysis.wording import subject_name
from sayso.groups.checks import Issue, Kind
from sayso.numerics import Flags, Ints
from sayso.server.weekly import alerts
from sayso.server.weekly.models import Alert, AlertKind
from sayso.server.weekly.news import News, Place, Wording
from sayso.server.weekly.window import Window
from sayso.server.workspace.models import Project


@dataclass(frozen=True)
class _Subject:
    key: str  # it outlasts a rename, which must not make a rise news again
    title: str
    places: Sequence[Place]  # by position, the surest first
    mentions: Flags | None = None  # the texts that its share is taken of, if not all
    told_as: Alert | None = None


def find_rises(project: Project, corpus: Corpus, issues: Sequence[Issue], window: Window) -> list[News]:
    """Overall and in each segment. Bonferroni's rule allows for all of those tests."""
    subjects = [*_of_issues(project, corpus, issues), *_of_topics(project, corpus)]
    positions = np.arange(len(corpus.predictions))
    recent, earlier = (np.isin(positions, one) & corpus.text_counted for one in (window.recent, window.earlier))
    segments = ["", *corpus.segments] if corpus.is_split(Selection()) else [""]

    def tally(texts: Flags) -> Ints:
        return np.r_[texts.sum(), np.bincount(corpus.text_segment[texts], minlength=len(segments))][: len(segments)]

    tests = []
    for subject in subjects:
        hits = np.isin(positions, [position for position, _, _ in subject.places])
        among = True if subject.mentions is None else subject.mentions
        counts = np.stack([tally(side & part) for side in (recent, earlier) for part in (hits, among)])
        tests += [(subject, at, counts[:, at]) for at in np.flatnonzero(counts[0] + counts[2] >= FEWEST_TEXTS)]
    chances = p_value(*np.array([counts for *_, counts in tests], int).reshape(-1, 4).T) * len(tests)

    found = []
    # An issue says more than its category does, so it comes first.
    for test in sorted(np.flatnonzero(chances < FALSE_ALARMS), key=lambda i: (not _is_issue(tests[i][0]), chances[i])):
        subject, at, (now, total, before, earlier_total) = tests[test]
        if now / total > before / earlier_total:
            of = f"{total:,}" if subject.mentions is None else f"the {total:,} that mention the topic"
            message = (
                f"Among the {window.name}, sayso finds it in {now:,} of {of} ({now / total:.0%}), "
                f"against {before / earlier_total:.0%} before. That is more than chance would give."
            )
            is_here = recent & (corpus.text_segment == at - 1) if at else recent
            title = f"{subject.title} ({segments[at]})" if at else subject.title
            places = [place for place in subject.places if is_here[place[0]]]
            told = subject.told_as
            kind, key = (
                (AlertKind(told.kind), told.subject) if told else (AlertKind.RISE, f"{subject.key}/{segments[at]}")
            )
            found.append(News.of(kind, key, title, message, places, corpus))
    return _one_for_each_cause(project, found)


def _is_issue(subject: _Subject) -> bool:
    return subject.title.startswith(alerts.RISING)


def _of_issues(project: Project, corpus: Corpus, issues: Sequence[Issue]) -> Iterator[_Subject]:
    ids, wording = dict(project.issues.values_list("name", "id")), Wording(corpus)
    told = [*alerts.remembered(project, AlertKind.NEW_ISSUE), *alerts.remembered(project, AlertKind.RISE)]
    for issue in issues:
        if issue.kind is not Kind.PRAISE and issue.name in ids:
            places = [(row, *span) for row, span in zip(issue.rows, issue.spans, strict=True)]
            # An alert that was mostly of this issue's texts has told of it, under whatever name.
            own = {corpus.predictions[at].row for at in issue.rows}
            alert = next((one for one in told if 2 * len(own.intersection(one.rows)) > len(one.rows)), None)
            title = f"{alerts.RISING}: {wording.masked(issue.name)}"
            yield _Subject(f"issue {ids[issue.name]}", title, places, told_as=alert)


def _of_topics(project: Project, corpus: Corpus) -> Iterator[_Subject]:
    """Complaints or, where no label is known to be bad, any topic. People's labels would pass for a change."""
    for topic in corpus.topics:
        said = [
            (position, answer)
            for position, one in enumerate(corpus.model_predictions)
            for answer in one.labels
            if (answer.category or answer.label) == topic
        ]
        problems = [one for one in said if corpus.problem_tone in (None, corpus.tone(one[1].label))]
        places = [
            (at, answer.evidence[0].start, answer.evidence[0].end)
            if answer.evidence
            else (at, 0, len(corpus.predictions[at].text))
            for at, answer in sorted(problems, key=lambda one: -one[1].confidence)
        ]
        name = subject_name(corpus.about(topic, Selection(), corpus.problem_tone))
        subject = _Subject(
            project.vocabulary.find(project.vocabulary.question_kind, topic) or "", f"{name} rose", places
        )
        yield subject
        if corpus.has_sentiment:  # a topic's sentiment can turn while no more is said of it
            yield replace(subject, mentions=np.isin(np.arange(len(corpus.predictions)), [at for at, _ in said]))


def _one_for_each_cause(project: Project, rises: list[News]) -> list[News]:
    """The same texts can raise several subjects. The one that has been told of is kept, or else the first."""
    told = {one.subject for one in rises if alerts.remembered(project, one.kind).filter(subject=one.subject).exists()}
    kept: list[News] = []
    for rise in sorted(rises, key=lambda rise: rise.subject not in told):
        rows = set(rise.rows)
        if not any(2 * len(rows.intersection(one.rows)) > min(len(rows), len(one.rows)) for one in kept):
            kept.append(rise)
    return kept
