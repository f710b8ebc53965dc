"""Which labels are good and which are bad: the usual words of many languages, and the usual scales of numbers."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from sayso.schema import text_key


class Tone(StrEnum):
    BAD = "bad"
    NEUTRAL = "neutral"
    GOOD = "good"


# These name a sentiment and nothing else. A stem takes any short ending: positiv, positif, positivo, pozytywny.
_PLAIN = {
    Tone.BAD: r"""(negati|négati|negatyw|негатив|отрицательн)\w{0,5} neg bad poor terrible schlecht mauvais malo ruim
        olumsuz 부정적? 나쁨 ネガティブ 否定的? 悪い 负面 負面 负向 負向 消极 消極 差评 差評""",
    Tone.NEUTRAL: r"""(neutr|нейтрал)\w{0,5} neu mixed conflict ok okay gemischt nötr netral 중립적? 보통 ニュートラル
        中立的? 普通 中性 中评 中評""",
    Tone.GOOD: r"""(positi|poziti|pozytyw|позитив|положительн)\w{0,5} pos good great excellent gut bon bueno bom olumlu
        긍정적? 좋음 ポジティブ 肯定的? 良い 正面 正向 积极 積極 好评 好評 \+\+?""",
}
# These have a tone on a review's scale, but may as well name a class or fill an empty cell.
_LOOSE = {
    Tone.BAD: """awful dissatisfied unsatisfied unhappy disliked? hate complaint unfavou?rable --? − 👎 unzufrieden
        insatisfait mala mau cattivo slecht плохо 差 不满意? 不滿意? 贬义 不満 불만족?""",
    Tone.NEUTRAL: "average fair mitigé mixto 一般",
    Tone.GOOD: """satisfied happy liked? love praise favou?rable 👍 zufrieden bien satisfait buena boa buono goed хорошо
        好 满意 滿意 褒义 満足 만족""",
}
# They change how strong a word is, not which side it is on.
_STRONGER = "very strongly strong extremely highly sehr très muy muito molto очень 非常に 非常 很 とても 매우 아주 강한"
_WEAKER = "somewhat slightly mildly weakly weak mostly eher plutôt 比较 比較 较 やや 약간 다소 약한"
_STRONG_WORDS = frozenset(["terrible", "awful", "hate", "--", "excellent", "great", "love", "++"])
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SIGNS = {Tone.BAD: -1, Tone.NEUTRAL: 0, Tone.GOOD: 1}


def _pattern(words: str) -> re.Pattern[str]:
    stronger, weaker, word = ("|".join(choices.split()) for choices in (_STRONGER, _WEAKER, words))
    return re.compile(f"(?:(?:(?P<stronger>{stronger})|(?P<weaker>{weaker}))[ _-]*)?(?:{word})")


_ANY_PLAIN = _pattern(" ".join(_PLAIN.values()))
_BY_TONE = {tone: _pattern(f"{_PLAIN[tone]} {_LOOSE[tone]}") for tone in Tone}


def is_sentiment(label: str) -> bool:
    """Whether a word can hardly be anything but a sentiment."""
    return bool(_ANY_PLAIN.fullmatch(text_key(label)))


def tone_of(label: str) -> Tone | None:
    """The tone of a word. A number has none until the rest of its scale is known."""
    return next((tone for tone, pattern in _BY_TONE.items() if pattern.fullmatch(text_key(label))), None)


def scale_tones(labels: Sequence[str]) -> dict[str, Tone]:
    """The labels of a review's scale whose tone is known, from the worst to the best."""
    numbers = {label: float(label) for label in labels if _NUMBER.fullmatch(label)}
    if numbers and len(numbers) == len(labels):
        return _of_numbers(dict(sorted(numbers.items(), key=lambda item: item[1])))
    known = {label: tone for label in labels if (tone := tone_of(label))}
    return dict(sorted(known.items(), key=lambda item: _SIGNS[item[1]] * _strength(*item)))


def _strength(label: str, tone: Tone) -> int:
    found = _BY_TONE[tone].fullmatch(text_key(label))
    if found and found["weaker"]:
        return 1
    return 3 if found and (found["stronger"] or found[0] in _STRONG_WORDS) else 2


def _of_numbers(scale: Mapping[str, float]) -> dict[str, Tone]:
    lowest, highest = min(scale.values()), max(scale.values())
    if lowest < 0:
        middle = 0.0
    elif lowest == highest or (lowest > 0 and highest <= 2):
        return {}  # 1 and 2 may be the good half of -2 to 2, or the bad end of 1 to 5
    else:
        # Predictions may lack the ends of a scale, which is then taken to be the usual one.
        top = 5 if lowest > 1 and highest < 5 else 10 if 7 < highest < 10 else highest
        middle = (min(lowest, 1) + top) / 2
    tones = {sign: tone for tone, sign in _SIGNS.items()}
    return {label: tones[(value > middle) - (value < middle)] for label, value in scale.items()}
