"""What the complaints under one category are about."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Floats
from sayso.text.tokens import keys
from sayso.themes.candidates import things_reviewed, vague_nouns, words_for_staff
from sayso.themes.clusters import MOST_TEXTS, find_clusters
from sayso.themes.embedding import CachedEmbedder
from sayso.themes.naming import Describer, stems_of
from sayso.themes.pieces import sample_pieces, stream_pieces, whole
from sayso.themes.theme import Description, Theme, members_of, themes_of
from sayso.themes.tone import tone_directions
from sayso.themes.vocabulary import Vocabulary

_FEWEST_PHRASES = 8
_SMALLEST_THEME = 3
_SAME_COMPLAINT = 0.45
_LEAST_FIT_OF_A_NAME = 0.33


def sub_themes(
    phrases: Sequence[str], *, topic: str = "", most: int = 5, embedder: Embedder | None = None
) -> tuple[Theme, ...]:
    """The `most` largest groups among the phrases, each phrase in one at most. None is named just `topic`."""
    sample, others = sample_pieces(phrases, range(len(phrases)), whole, MOST_TEXTS)
    if len(sample) < _FEWEST_PHRASES:
        return ()
    embedder = embedder or CachedEmbedder.for_texts(phrases)
    vectors = embedder.embed(sample.strings)
    vocabulary = Vocabulary(sample.strings)
    counts = vocabulary.recurring(range(len(sample)), 2)
    # These say what the complaints are about and not what is wrong, so they neither part the groups nor name them.
    subjects = things_reviewed(vocabulary, counts) + words_for_staff(counts) + re.findall(r"[^\W_]+", topic)
    # More groups are made than shown, so that the odd complaints do not blur the common ones.
    count = min(most + 3, round(0.6 * len(sample) ** 0.5))
    ignored = np.concatenate([tone_directions(embedder), embedder.embed(subjects)])
    found = find_clusters(vectors, count, ignoring=ignored, same_from=_SAME_COMPLAINT)
    if found is None:
        return ()
    describer = Describer(found.groups, vocabulary, found.space.place(vectors), found.space, embedder)
    obvious = subjects + vague_nouns()
    descriptions = describer.describe(obvious=obvious, unwanted=words_for_staff(counts))
    fits = (found.space.place(embedder.embed([one.name for one in descriptions])) * found.centres).sum(axis=1)
    # A group that no name describes is a mixture, and tells nobody what to do.
    named = {
        place: one for place, one in enumerate(descriptions) if one.keywords and fits[place] >= _LEAST_FIT_OF_A_NAME
    }
    merged = _same_subjects(named, stems_of(keys(" ".join(obvious))))
    if not merged:
        return ()

    def merging(match: Floats) -> Floats:
        return np.column_stack([match[:, places].max(axis=1) for places in merged])

    members = [members_of(sample, merging(found.own_match))]
    for pieces, _ in stream_pieces(phrases, others, whole):
        members.append(members_of(pieces, merging(found.match(embedder.embed(pieces.strings)))))
    themes = themes_of([named[places[0]] for places in merged], members)
    return tuple(theme for theme in themes[:most] if theme.size >= _SMALLEST_THEME)


def _same_subjects(descriptions: Mapping[int, Description], obvious: set[str]) -> list[list[int]]:
    """Groups whose first keywords are like "legroom" and "too little legroom" differ only in their wording."""
    places: dict[frozenset[str], list[int]] = {}
    for place, description in descriptions.items():
        words = frozenset(stems_of(keys(description.keywords[0])) - obvious)
        same = (earlier for earlier in places if earlier <= words or words <= earlier)
        places.setdefault(next(same, words), []).append(place)
    return list(places.values())
