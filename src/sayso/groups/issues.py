"""The concrete things that people complain of, ask for and praise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import MOST_COMPARED, Space, centre_of
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.checks import Check, Guess, Issue, Kind, settle
from sayso.groups.clusters import Clusters, find_clusters
from sayso.groups.headings import heading
from sayso.groups.probes import tone_directions
from sayso.groups.questions import guess_by_question
from sayso.groups.statements import Statements, fault_words, negated_words
from sayso.numerics import Flags, Floats, Ints, unit
from sayso.schema import Category

_MOST = {Kind.COMPLAINT: 40, Kind.REQUEST: 8, Kind.PRAISE: 8}
_FEWEST_TEXTS = 3
_SLOPE = 25.0
# How like its issue a member must be in its own words: a phrase of a review, and a ticket.
_LEAST_SIMILARITY = {True: 0.45, False: 0.2}
_SAME_ISSUE = 0.7
_SAME_NAME = {True: 0.5, False: 0.75}
_SAME_WRITERS = 0.4


@dataclass(frozen=True)
class _Side:
    """The clusters among the complaints and requests, or among the praise."""

    units: PhraseIndex
    is_candidate: Callable[[PhraseIndex, Ints], Flags]
    phrases: Ints
    clusters: Clusters
    least_similarity: float

    def guesses(self, centres: Floats, owned: Sequence[tuple[Category, Kind, list[int]]]) -> Iterator[Guess]:
        """Each issue owns some of `centres`. The others take the phrases that are about something else."""
        labels, similarity = self.clusters.assign(self.units, self.phrases, centres)
        for category, kind, own in owned:
            members = np.flatnonzero(np.isin(labels, own))
            members = members[np.argsort(-similarity[members], kind="stable")]
            # The phrases of its nearest rivals are there to be checked.
            rivals = np.argsort(-(centres @ centres[own].T).max(axis=1))[len(own) : len(own) + 4]
            pool = self.phrases[np.r_[members, np.flatnonzero(np.isin(labels, rivals))[: 100 + len(members)]]]
            keywords = tuple(filter(None, category.description.split(", ")))
            faults = fault_words(self.units, self.phrases[members]) if kind is Kind.COMPLAINT else set()
            logits = partial(self._logits, centres[own], np.delete(centres, own, axis=0), faults)
            yield Guess(category.name, keywords, kind, self.clusters.space, self.clusters.smoother, logits, pool)

    def _logits(
        self,
        own: Floats,
        rivals: Floats,
        faults: set[str],
        units: PhraseIndex,
        phrases: Ints,
        placed: Floats,
        smoothed: Floats,
    ) -> Floats:
        lead = (smoothed @ own.T).max(axis=1) - (smoothed @ rivals.T).max(axis=1, initial=0)
        margin = np.minimum(lead, (placed @ own.T).max(axis=1) - self.least_similarity)
        counts = self.is_candidate(units, phrases)
        near = np.flatnonzero((margin > 0) & bool(faults))
        counts[[at for at in near if faults & negated_words(units.strings[phrases[at]])]] = False
        return _SLOPE * np.where(counts, margin, np.minimum(margin, -0.1))


def find_issues(
    index: PhraseIndex,
    *,
    are_reviews: bool,
    listed: Sequence[Category] | None = None,
    checks: Callable[[str], Sequence[Check]] = lambda _: (),
    brands: Sequence[str] = (),
) -> list[Issue]:
    """Largest first. With `listed`, those are counted, also where nobody says so any more, and no others.

    `checks` gives the answers for an issue's name. `brands` are names, such as the products', that state nothing.
    """
    units = index if are_reviews else index.whole_texts
    statements = Statements(index, units, brands)
    tests: dict[Kind, Callable[[PhraseIndex, Ints], Flags]] = {
        Kind.COMPLAINT: partial(_has_tone, BAD, statements),
        Kind.PRAISE: partial(_has_tone, GOOD, statements),
    }
    tests = tests if are_reviews else {Kind.COMPLAINT: lambda _, phrases: np.ones(len(phrases), bool)}
    sides = {kind: side for kind, test in tests.items() if (side := _cluster(units, test, statements, are_reviews))}
    if listed is None:
        guesses = [guess for kind, side in sides.items() for guess in _propose(side, kind, statements, are_reviews)]
    else:
        guesses = list(_look_for(listed, units, sides, statements))
    issues = sorted((settle(one, index, units, checks(one.name)) for one in guesses), key=lambda issue: -issue.size)
    return [issue for issue in issues if listed is not None or issue.size >= _FEWEST_TEXTS or issue.checked]


def _has_tone(tone: int, statements: Statements, units: PhraseIndex, phrases: Ints) -> Flags:
    wishes = statements.are_requests(units, phrases)
    bad, good = units.tones[phrases, BAD], units.tones[phrases, GOOD]
    # A fault that is stated as a bare fact reads half neutral, but never as praise.
    return (bad > 0.5) | (bad - good > 0.4) | wishes if tone == BAD else (good > 0.7) & ~wishes


def _cluster(
    units: PhraseIndex, test: Callable[[PhraseIndex, Ints], Flags], statements: Statements, are_reviews: bool
) -> _Side | None:
    phrases = np.flatnonzero(test(units, np.arange(len(units))) & statements.is_specific)
    vectors = units.vectors(np.sort(np.random.default_rng(0).permutation(phrases)[:MOST_COMPARED]))
    ignored = np.vstack([tone_directions(units.embedder), statements.subjects]) if are_reviews else None
    clusters = (
        find_clusters(vectors, Space.around(vectors.mean(axis=0), ignored), are_phrases=are_reviews)
        if len(vectors)
        else None
    )
    return _Side(units, test, phrases, clusters, _LEAST_SIMILARITY[are_reviews]) if clusters else None


def _propose(side: _Side, kind: Kind, statements: Statements, are_reviews: bool) -> Iterator[Guess]:
    sample = np.random.default_rng(0).permutation(side.phrases)[: 3 * MOST_COMPARED]
    labels, similarity = side.clusters.assign(side.units, sample)
    labels[similarity < side.least_similarity] = -1
    owned: list[tuple[Category, Kind, list[int]]] = []
    names: list[Floats] = []
    writers: list[set[int]] = []
    for label in np.argsort(-np.bincount(labels + 1, minlength=len(side.clusters.centres) + 1)[1:], kind="stable"):
        members = sample[labels == label][np.argsort(-similarity[labels == label], kind="stable")]
        texts = set(side.units.owners[members].tolist())
        if len(texts) < _FEWEST_TEXTS or not statements.state_one_thing(members, are_reviews):
            continue
        is_wish = are_reviews and kind is Kind.COMPLAINT and statements.are_requests(side.units, members).mean() > 0.5
        own_kind = Kind.REQUEST if is_wish else kind
        if sum(one is own_kind for _, one, _ in owned) == _MOST[own_kind]:
            continue
        name, keywords = heading(statements, members, side.clusters.space, own_kind)
        meaning = unit(
            np.r_[side.clusters.space.place(side.units.embedder.embed([name]))[0], side.clusters.centres[label]]
        )
        # One issue in two wordings has a like name and centre, or is put both ways by the same people.
        same = [
            at
            for at, (other, others) in enumerate(zip(names, writers, strict=True))
            if meaning @ other >= _SAME_NAME[are_reviews]
            or len(texts & others) >= max(max(_SAME_WRITERS, 4 * len(others) / side.units.text_count) * len(texts), 4)
        ]
        if same:
            owned[same[0]][2].append(int(label))
        else:
            owned.append((Category(name, ", ".join(keywords)), own_kind, [int(label)]))
            names.append(meaning)
            writers.append(texts)
    return side.guesses(side.clusters.centres, owned)


def _look_for(
    listed: Sequence[Category], units: PhraseIndex, sides: dict[Kind, _Side], statements: Statements
) -> Iterator[Guess]:
    """An issue is known by its examples. One with none is a question."""
    by_side: dict[Kind, list[tuple[Category, Kind, Floats]]] = defaultdict(list)
    for category in listed:
        vectors, tones = units.embedder.embed_with_tones(category.examples)
        is_wish = Kind.PRAISE in sides and statements.are_wishes(category.examples)
        is_praise = Kind.PRAISE in sides and not is_wish and tones[:, GOOD].sum() > len(tones) / 2
        side = Kind.PRAISE if is_praise else Kind.COMPLAINT
        if category.examples and side in sides:
            by_side[side].append((category, Kind.REQUEST if is_wish else side, vectors))
        else:
            guess = guess_by_question(category.name, units)
            yield replace(guess, kind=guess.kind or Kind.COMPLAINT)
    for kind, issues in by_side.items():
        centres, owners = _claim(
            sides[kind].clusters, sides[kind].least_similarity, [vectors for _, _, vectors in issues]
        )
        owned = [(*issue[:2], np.flatnonzero(owners == at).tolist()) for at, issue in enumerate(issues)]
        yield from sides[kind].guesses(centres, owned)


def _claim(clusters: Clusters, least_similarity: float, examples: Sequence[Floats]) -> tuple[Floats, Ints]:
    """Centres, and the issue that owns each or -1. An issue takes over the clusters that its examples fall in."""
    claims: dict[int, list[tuple[int, Floats]]] = defaultdict(list)
    for issue, vectors in enumerate(examples):
        placed = clusters.space.place(vectors)
        nearest = (clusters.smoother.smooth(placed) @ clusters.centres.T).argmax(axis=1)
        # A person merges two issues by putting their examples together.
        parts = [(label, centre_of(placed[nearest == label])) for label in np.unique(nearest).tolist()]
        fitting = [(label, centre) for label, centre in parts if centre @ clusters.centres[label] >= _SAME_ISSUE]
        for label, centre in fitting or [(-1, centre_of(placed))]:
            claims[int(label)].append((issue, centre))
        # An example may be a wording that has no cluster this time.
        taken = clusters.centres[[label for label, _ in fitting]]
        if fitting:
            claims[-1] += [(issue, one) for one in placed[(placed @ taken.T).max(axis=1) < least_similarity]]
    found = [(-1, centre) for label, centre in enumerate(clusters.centres) if label not in claims]
    for label, own in claims.items():
        found += [(own[0][0], clusters.centres[label])] if label >= 0 and len(own) == 1 else own
    return np.stack([centre for _, centre in found]), np.array([issue for issue, _ in found])
