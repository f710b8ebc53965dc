from sayso.groups.probes import common_aspects, split_words
from sayso.text.ngrams import grams
from sayso.text.tokens import keys


def test_every_listed_word_can_be_found_in_a_text():
    # The first is the name, which the texts need not use.
    words = [word for lines in common_aspects() for line in lines for word in split_words(line)[1:]]
    assert [word for word in words if tuple(keys(word)) not in grams(keys(word))] == []


def test_every_aspect_has_three_languages_and_names_of_its_own():
    assert {len(lines) for lines in common_aspects()} == {3}
    names = [name for lines in common_aspects() for line in lines for name in line.split(",")[0].split("/")]
    assert len(set(names)) == len(names)
