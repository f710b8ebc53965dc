"""The sentences are model-written, and none of them taught the tone heads."""

import random

import numpy as np
import pytest

from sayso.embedding.ratings import with_known_tones, with_ratings
from sayso.embedding.tone import BAD, GOOD, NEUTRAL
from sayso.text.sentiment_words import Tone
from tests.groups.texts import index_of

# The tone of each one's last phrase.
NEGATED = {
    GOOD: """The pool was not crowded. The strap has never snapped. Checkout wasn't complicated at all.
        I had no trouble with the login. The sauce is not too salty. It doesn't rattle. Nobody was rude to us.
        We did not have to queue. It has not let me down yet. The tutor is never impatient.
        It looks cheap, but it works really well. The wait was long, although the meal was superb.
        I expected little, yet I love it. It is pricey but worth it. The box was torn, however the lamp is perfect.""",
    BAD: """The pillow is not soft enough. The driver was not polite. I can't recommend this clinic.
        The manual doesn't help. It never connects on the first try. There was no fresh bread left.
        The update isn't an improvement. Nobody apologised. I am not satisfied with the repair. It won't hold a charge.
        The view is lovely, but the room stinks. Nice design, although the hinge broke within a week.
        The staff smiled, yet nothing got fixed. It is light but flimsy. Cheap, however the sound is awful.""",
}
PLAIN = [
    "I bought it in June",
    "We took the evening train",
    "The office is on the third floor",
    "My son uses it for school",
]


def test_negation_and_contrast_lean_the_right_way():
    cases = [(one.strip(), tone) for tone, text in NEGATED.items() for one in text.split(".") if one.strip()]
    index = index_of([sentence for sentence, _ in cases])
    last = index.tones[index.bounds[1:] - 1]
    wrong = [sentence for (sentence, tone), own in zip(cases, last, strict=True) if own[tone] < own[BAD + GOOD - tone]]
    assert len(cases) == 30 and len(wrong) <= 3, wrong


def test_a_plain_statement_is_neutral():
    assert index_of(PLAIN).tones.argmax(axis=1).tolist() == [NEUTRAL] * len(PLAIN)


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("L'application plante sans arrêt", "Le conseiller est très aimable"),
        ("De app werkt niet meer", "Heel gebruiksvriendelijk"),
        ("服务员态度很差", "味道非常好"),
        ("배송이 너무 늦었어요", "품질이 정말 좋아요"),
    ],
)
def test_in_other_languages_a_complaint_leans_lower_than_praise(bad, good):
    complaint, praise = index_of([bad, good], "multilingual").tones
    assert complaint[GOOD] - complaint[BAD] < praise[GOOD] - praise[BAD] > 0


def test_stars_teach_what_is_praise_here_and_leave_a_plain_complaint_one():
    pick = random.Random(0)
    kinds = [pick.choice([("This game is so scary", 5), ("It made me sleepy", 1)]) for _ in range(120)]
    index = index_of([*(text for text, _ in kinds), "It keeps crashing"])
    taught = with_ratings(index, np.array([*(stars for _, stars in kinds), 5.0]))
    scary = next(at for at, (_, stars) in enumerate(kinds) if stars == 5)
    assert taught.tones[scary, GOOD] > 2 * index.tones[scary, GOOD]
    assert taught.tones[-1].argmax() == BAD


@pytest.mark.parametrize("ratings", [[np.nan] * 60, [4.0] * 60, [1.0] + [5.0] * 59])
def test_ratings_that_show_nothing_change_nothing(ratings):
    index = index_of(["The zip broke"] * 60)
    assert with_ratings(index, np.array(ratings)) is index


def test_a_disliked_column_gives_its_tone():
    index = with_known_tones(index_of(["The bed\nThe shower"]), {0: [(0, 7, Tone.GOOD), (8, 18, Tone.BAD)]})
    assert index.tones.argmax(axis=1).tolist() == [GOOD, BAD]
