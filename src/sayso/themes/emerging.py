"""Groups of similar texts that are far commoner in a period than before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Floats
from sayso.progress import ProgressTracker
from sayso.schema import Progress, text_key
from sayso.themes.embedding import CachedEmbedder
from sayso.themes.naming import Describer
from sayso.themes.pieces import phrases_of, sample_pieces, stream_pieces, whole
from sayso.themes.surges import FEWEST_TEXTS, find_surges
from sayso.themes.theme import Theme, members_of, themes_of
from sayso.themes.tone import read_as_reviews
from sayso.themes.vectors import Space
from sayso.themes.vocabulary import Vocabulary

_FEWEST_EARLIER = 30
_MOST_PIECES = 24_000
_LONG_TICKET = 300  # characters
# Two people do not write this many characters alike, so a repeat is one text sent twice.
_LONG_ENOUGH_TO_BE_A_COPY = 60


@dataclass(frozen=True)
class EmergingTheme(Theme):
    """`rows` has the period's texts only."""

    share: float  # of the period's texts
    earlier_share: float  # of the texts before it
    p_value: float  # the chance that shuffled dates give any group as strong


def find_emerging(
    texts: Sequence[str],
    recent: Sequence[int],
    earlier: Sequence[int],
    *,
    embedder: Embedder | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> tuple[EmergingTheme, ...]:
    """Strongest first. `recent` and `earlier` are positions in `texts`: of the period's texts, and of those before."""
    if len(recent) < FEWEST_TEXTS or len(earlier) < _FEWEST_EARLIER:
        return ()
    embedder = embedder or CachedEmbedder.for_texts(texts)
    cut = phrases_of if read_as_reviews(texts, embedder) else _ticket_pieces
    new, unsampled = sample_pieces(texts, _without_copies(texts, recent), cut, _MOST_PIECES // 2)
    old, _ = sample_pieces(texts, _without_copies(texts, earlier), cut, _MOST_PIECES - len(new))
    if len(set(new.rows)) < FEWEST_TEXTS or len(set(old.rows)) < _FEWEST_EARLIER:
        return ()

    report = ProgressTracker(1, progress).step("Looking for what is new", 1)
    vectors = embedder.embed(new.strings + old.strings, report)
    space = Space.of(vectors)
    placed = space.place(vectors)
    rows, owners = np.unique(np.concatenate([new.rows, old.rows]), return_inverse=True)
    surges = find_surges(placed, owners, np.isin(rows, new.rows))
    if not surges:
        return ()

    def match(placed: Floats) -> Floats:
        alike = placed @ np.stack([surge.centre for surge in surges]).T
        return np.where(alike >= [surge.least_similarity for surge in surges], alike, 0)

    new_match, old_match = match(placed[: len(new)]), match(placed[len(new) :])
    groups = [np.flatnonzero(column) for column in new_match.T]
    descriptions = Describer(groups, Vocabulary(new.strings + old.strings), placed, space, embedder).describe()
    members = [members_of(new, new_match)]
    for pieces, _ in stream_pieces(texts, unsampled, cut):
        members.append(members_of(pieces, match(space.place(embedder.embed(pieces.strings)))))
    themes = {theme.name: theme for theme in themes_of(descriptions, members)}
    return tuple(
        EmergingTheme(
            **vars(themes[description.name]),
            share=themes[description.name].size / (len(set(new.rows)) + len(unsampled)),
            earlier_share=len(set(old.rows[column > 0])) / len(set(old.rows)),
            p_value=surge.p_value,
        )
        for description, surge, column in zip(descriptions, surges, old_match.T, strict=True)
    )


def _ticket_pieces(text: str) -> list[str]:
    return whole(text) + (phrases_of(text) if len(text) > _LONG_TICKET else [])


def _without_copies(texts: Sequence[str], rows: Sequence[int]) -> list[int]:
    keys = (text_key(texts[row]) if len(texts[row]) >= _LONG_ENOUGH_TO_BE_A_COPY else row for row in rows)
    return list(dict(zip(keys, rows, strict=True)).values())
