import pytest

import sayso
from sayso.engines.ngram.features import count_ngrams, word_buckets
from sayso.text.opinion_words import COMPLAINTS, PRAISE
from sayso.text.phrases import Phrases

TAUGHT = {
    "up": ["great", "lovely", "superb", "excellent", "pleasant", "not bad", "not awful", "never poor"],
    "down": ["awful", "poor", "terrible", "bad", "dreadful", "not great", "not pleasant", "never lovely"],
}


@pytest.fixture(scope="module")
def model():
    rows = [
        {"text": f"{start} the {thing} was {word}.", "room": "", "breakfast": "", thing: label}
        for start in ("I think that", "For us", "On Monday")
        for thing in ("room", "breakfast")
        for label, words in TAUGHT.items()
        for word in words
    ]
    return sayso.train(rows, preset="fast", test_size=0)


@pytest.mark.parametrize(
    ("opinion", "label"),
    [("immaculate", "up"), ("filthy", "down"), ("divine", "up"), ("shoddy", "down"), ("not clean", "down")],
)
def test_a_word_that_no_row_has_gets_the_label_of_its_kind(model, opinion, label):
    [answer] = model.predict([f"For us the room was {opinion}."])[0].labels
    assert (answer.category, answer.label) == ("room", label)


def test_the_listed_words_are_hashed_as_they_are_in_a_text():
    words = [*PRAISE, *COMPLAINTS]
    assert len(set(words)) == len(words)
    pairs = [f"wasn't {word}" for word in words]
    in_text = set(count_ngrams(Phrases.of([f"It {pair}!" for pair in pairs])).indices)
    assert {*word_buckets(words), *word_buckets(pairs)} <= in_text
