"""The tone of a phrase, from where its vector lies among model-written praise, complaints and plain statements.

On public reviews this was as accurate as a pretrained sentiment classifier, and better at statements with no
opinion. It reads negation well, and needs no further model.
"""

from collections.abc import Sequence

import numpy as np

from sayso.engines.prototype.vectors import Encoders, Vectors
from sayso.numerics import Floats
from sayso.text.sentiment_words import Tone, scale_tones

_PRAISE = """
    great; I love it; excellent service; very good quality; it works perfectly; they were friendly and helpful;
    it arrived quickly; good value for money; I would recommend it; no problems at all; it was not bad at all;
    really comfortable; it looks beautiful; it was delicious; clean and pleasant; easy to use; it has lasted well;
    I am very happy with it; the price is reasonable; nice; better than I expected; we will be back;
    it never lets me down; just right; it came the next day; they sorted it out within minutes;
    we were seated at once; it fits perfectly; the battery lasts for days; cheaper than anywhere else;
    I use it every day and it still looks new; they went out of their way for us; plenty of room; quiet and relaxing;
    I have already ordered another; nothing was too much trouble; it does not slip; a bargain;
    fresh and full of flavour; I did not have to wait
"""
_COMPLAINTS = """
    terrible; I hate it; awful service; very poor quality; it does not work; they were rude and unhelpful;
    it took far too long; not worth the money; I would not recommend it; nothing but problems; it was not good at all;
    really uncomfortable; it looks ugly; it was tasteless; dirty and unpleasant; hard to use; it broke quickly;
    I am very disappointed with it; it is overpriced; mediocre; worse than I expected; we will not be back;
    it always lets me down; too small; we waited forty minutes; I had to call them four times; nobody ever replied;
    it fell apart after a month; I am sending it back; it was cold when it came; they got the order wrong;
    I am still waiting for my money; it keeps crashing; it gave me blisters; cramped and noisy; they charged me extra;
    it came ten days after the promised date; half of it was missing; a bit pricey; they ignored us
"""
_STATEMENTS = """
    I ordered it on Monday; we went there in the evening; it comes in a box; I asked them about it;
    I bought this for my son; we had the usual one; there are two kinds; it is on the second floor; I use it at work;
    they sent an email; we were a group of four; when we arrived; I chose the blue one; it costs about twenty dollars;
    after we paid; my friend had the other one; it is average; I looked at the list
"""
# Typical of the phrases of reviews.
_USUAL_VALENCE = 0.3
_USUAL_STRENGTH = 0.47


def anchors(encoders: Encoders) -> list[Vectors]:
    """Complaints, statements and praise."""
    return [
        encoders.vectors([one.strip() for one in group.split(";")]) for group in (_COMPLAINTS, _STATEMENTS, _PRAISE)
    ]


def tone_axes(encoders: Encoders) -> Floats:
    """A linear map, with the bias last, from a tone vector to its valence (-1 to 1) and its neutrality (0 to 1)."""
    bad, plain, good = (group.sentences[:, -1].mean(axis=0) for group in anchors(encoders))
    middle, valence = (good + bad) / 2, (good - bad) / 2
    neutrality = plain - middle
    neutrality -= valence * (neutrality @ valence) / (valence @ valence)
    axes = np.stack([axis / (axis @ axis) for axis in (valence, neutrality)], axis=1)
    return np.vstack([axes, -middle @ axes])


def tone_prior(labels: Sequence[str], axes: Floats, tones: Floats, mentions: Floats) -> tuple[Floats, Floats, Floats]:
    """Before any label: weights on a phrase's tone vector, weights on its text's, and a bias for each category.

    `mentions` says how far each phrase speaks of each category.
    """
    places, neutral = _scale_positions(labels)
    valence, neutrality = axes.T[:, :, None]
    own = 1.5 * valence * places + 3 * neutrality * neutral
    own[-1] -= (0.35 + np.log(max(neutral.sum(), 1))) * neutral + 0.15 * places
    # Between "good" and "very good", the stronger label needs the stronger words. A word of unknown tone starts low.
    own[-1] += np.where(places == 0, neutral - 1, 1 - np.abs(places))

    # A phrase in a category that people mostly complain of, or just state facts about, leans the same way.
    valences = tones @ axes[:-1, 0] + axes[-1, 0]
    leanings = np.stack([valences - _USUAL_VALENCE, _USUAL_STRENGTH - np.abs(valences)])
    by_category = leanings @ mentions / (mentions.sum(axis=0) + 10)
    return own, valence * places, by_category.T @ np.stack([2.5 * places, 10 * neutral])


def _scale_positions(labels: Sequence[str]) -> tuple[Floats, Floats]:
    """For each label, its place from -1 (worst) to 1 (best), and whether it is neutral. Both are 0 if unknown."""
    tones = scale_tones(labels)
    bad, good = ([label for label, own in tones.items() if own is tone] for tone in (Tone.BAD, Tone.GOOD))
    places = {label: -rank / len(bad) for rank, label in enumerate(reversed(bad), 1)}
    places |= {label: rank / len(good) for rank, label in enumerate(good, 1)}
    neutral = [tones.get(label) is Tone.NEUTRAL for label in labels]
    return np.array([places.get(label, 0.0) for label in labels]), np.array(neutral, dtype=float)
