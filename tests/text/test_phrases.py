from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.phrases import LONGEST_PHRASE, split_phrases, trimmed


@pytest.mark.parametrize(
    "phrases",
    [
        ("The zip broke", ". ", "The colour is nice"),
        ("Cheap", ", but ", "it broke"),
        ("The staff were kind", " and ", "the room was clean"),
        ("Quick, friendly and cheap",),
        ("Dr. Lee charged 3.50 for it",),
        ("价格便宜", "，", "服务很差"),
        ("맛은 좋지만", " ", "배송이 늦어요"),
    ],
)
def test_a_text_is_cut_between_remarks_and_not_inside_them(phrases):
    text = "".join(phrases)
    assert [text[slice(*trimmed(text, *span))] for span in split_phrases(text)] == list(phrases[::2])


@given(st.lists(st.sampled_from(["word ", "but ", ". ", ", ", "\n", "好", "，", "x" * 150, "😀"])).map("".join))
def test_short_phrases_cover_a_text_from_end_to_end(text):
    spans = split_phrases(text)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert all(before[1] == after[0] for before, after in pairwise(spans))
    assert all(end - start <= LONGEST_PHRASE for start, end in spans)
