"""Which labels of a scale are good, and which are bad."""

from collections.abc import Mapping, Sequence

from sayso.analysis.selection import Polarity
from sayso.errors import SaysoError
from sayso.schema import Schema, Task, text_key

_USUAL_WORDS = {
    Polarity.GOOD: """
        positive pos good great excellent satisfied happy like liked love praise favourable favorable + ++ 👍
        positiv gut zufrieden positif bon bien satisfait positivo positiva bueno buena bom boa buono positief goed
        положительный позитивный позитив хорошо olumlu pozytywny
        正面 正向 积极 積極 好评 好評 好 满意 滿意 褒义 肯定 ポジティブ 肯定的 良い 満足 긍정 긍정적 좋음 만족
    """,
    Polarity.BAD: """
        negative neg bad poor terrible awful dissatisfied unsatisfied unhappy dislike disliked hate complaint
        unfavourable unfavorable - -- − 👎
        negativ schlecht unzufrieden négatif negatif mauvais insatisfait negativo negativa malo mala mau ruim cattivo
        negatief slecht отрицательный негативный негатив плохо olumsuz negatywny
        负面 負面 负向 負向 消极 消極 差评 差評 差 不满 不滿 不满意 不滿意 贬义 否定 ネガティブ 否定的 悪い 不満
        부정 부정적 나쁨 불만 불만족
    """,
    Polarity.NEUTRAL: """
        neutral neu mixed conflict ok okay average fair gemischt neutre mitigé neutro neutra neutrale mixto neutraal
        нейтральный nötr neutralny 中性 中立 中评 中評 一般 普通 ニュートラル 중립 중립적 보통
    """,
}
_USUAL = {word: polarity for polarity, words in _USUAL_WORDS.items() for word in words.split()}
# They change how strong a word is, not which side it is on.
_DEGREES = """
    very strongly strong extremely highly somewhat slightly mildly weakly weak mostly sehr eher très plutôt muy muito
    molto очень 非常に 非常 很 比较 比較 较 とても やや 매우 아주 약간 다소 강한 약한
"""


def polarities(schema: Schema, good: Sequence[str] = (), bad: Sequence[str] = ()) -> dict[str, Polarity]:
    """The polarity of each label that has one. What the user says of a side replaces that side's preset."""
    result = _preset(schema)
    said = {Polarity.GOOD: _named(schema, good, "--good"), Polarity.BAD: _named(schema, bad, "--bad")}
    if both := said[Polarity.GOOD] & said[Polarity.BAD]:
        raise SaysoError(f"The label {min(both)!r} is given with both --good and --bad. Give it with one of them.")
    if good and bad:
        result = dict.fromkeys(schema.labels, Polarity.NEUTRAL)
    for side, labels in said.items():
        if labels:
            result |= {label: Polarity.NEUTRAL for label in result if result[label] is side}
            result |= dict.fromkeys(labels, side)
    return result


def _preset(schema: Schema) -> dict[str, Polarity]:
    if schema.scale:
        return _of_numbers(schema.scale)
    known = {label: polarity for label in schema.labels if (polarity := _of_word(label))}
    # One class called "complaint" among many topics does not make a classifier's labels a scale.
    return known if schema.task is Task.REVIEW or len(known) == len(schema.labels) else {}


def _of_word(label: str) -> Polarity | None:
    key = text_key(label)
    plainer = [key.removeprefix(degree).lstrip(" _-") for degree in _DEGREES.split() if key.startswith(degree)]
    return next((_USUAL[word] for word in (key, *plainer) if word in _USUAL), None)


def _of_numbers(scale: Mapping[str, float]) -> dict[str, Polarity]:
    lowest, highest = min(scale.values()), max(scale.values())
    if lowest < 0:
        middle = 0.0
    elif lowest == highest or (lowest > 0 and highest <= 2):
        return {}  # 1 and 2 may be the good half of -2 to 2, or the bad end of 1 to 5
    else:
        # Predictions may lack the ends of a scale, which is then taken to be the usual one.
        top = 5 if lowest > 1 and highest < 5 else 10 if 7 < highest < 10 else highest
        middle = (min(lowest, 1) + top) / 2
    sides = {-1: Polarity.BAD, 0: Polarity.NEUTRAL, 1: Polarity.GOOD}
    return {label: sides[(value > middle) - (value < middle)] for label, value in scale.items()}


def _named(schema: Schema, given: Sequence[str], flag: str) -> set[str]:
    by_key = {text_key(label): label for label in schema.labels}
    labels = set()
    for value in given:
        for word in [value] if text_key(value) in by_key else value.split(","):
            if text_key(word) not in by_key:
                shown = ", ".join(schema.labels[:20]) + (", …" if len(schema.labels) > 20 else "")
                raise SaysoError(f"{flag} names {word!r}, which is not among the labels: {shown}.")
            labels.add(by_key[text_key(word)])
    return labels
