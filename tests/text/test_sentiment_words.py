import pytest

from sayso.text.sentiment_words import is_sentiment, scale_tones, tone_of


@pytest.mark.parametrize(
    "scale",
    [
        ("-2", "0", "2"),
        ("1", "3", "5"),
        ("Very negative", "Mixed", "POSITIVE"),
        ("negatywny", "neutralny", "pozytywny"),
        ("负面", "中性", "正面"),
        ("부정", "중립", "긍정"),
    ],
)
def test_usual_scales_are_known(scale):
    assert list(scale_tones(scale[::-1]).items()) == list(zip(scale, ["bad", "neutral", "good"], strict=True))


def test_degrees_order_a_scale():
    scale = ["very_bad", "bad", "slightly bad", "ok", "good", "excellent"]
    assert list(scale_tones(sorted(scale))) == scale


def test_an_unknown_word_has_no_tone():
    assert scale_tones(["ugh", "good"]) == {"good": "good"}


def test_a_word_that_may_name_a_class_is_not_plainly_a_sentiment():
    assert (tone_of("Complaint"), is_sentiment("Complaint"), is_sentiment("Sehr negativ")) == ("bad", False, True)
