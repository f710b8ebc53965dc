"""Which scripts texts are written in, and whether they are English."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

_SCRIPT_NAMES = {"CJK": "Han", "HIRAGANA": "Kana", "KATAKANA": "Kana", "KATAKANA-HIRAGANA": "Kana"}
# Common in English, and not in other languages of the Latin script.
_ENGLISH_WORDS = """
    the and is it i to of for with this that my you have has had not but are were be been they we very at or if what
    how why when where can would could should from your our their there its just too all get got out up like good
    great really about she him his her them does did only much more than some any will don't it's i'm
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_WORDS_TO_TELL = 6
_LETTERS_TO_TELL = 400
_REAL_MINORITY = 0.08


def script_of(text: str) -> str | None:
    """The script of most of a text's letters."""
    start = text[:_LETTERS_TO_TELL]
    if start.isascii():
        return "Latin" if _WORD.search(start) else None
    letters = Counter(map(_script_of_letter, filter(str.isalpha, unicodedata.normalize("NFKC", start))))
    return letters.most_common(1)[0][0] if letters else None


@cache
def _script_of_letter(letter: str) -> str:
    name = unicodedata.name(letter, "UNKNOWN").split()[0]
    return _SCRIPT_NAMES.get(name, name.title())


def is_english(texts: Sequence[str]) -> bool:
    """False if a real minority of the texts is in another language."""
    texts = texts[:: 1 + len(texts) // 5000]
    latin = [text for text in texts if script_of(text) in ("Latin", None)]
    words = [_WORD.findall(text[:_LETTERS_TO_TELL].lower()) for text in latin]
    # A short text may well have no common word, so short ones are judged a few at a time.
    short = [text for text in words if len(text) < _WORDS_TO_TELL]
    judged = [(text, 1) for text in words if len(text) >= _WORDS_TO_TELL]
    for start in range(0, len(short), 10):
        group = short[start : start + 10]
        judged.append(([word for text in group for word in text], len(group)))
    foreign = sum(count for text, count in judged if len(text) >= _WORDS_TO_TELL and not _reads_as_english(text))
    return foreign + len(texts) - len(latin) < _REAL_MINORITY * len(texts)


def is_mostly_foreign(texts: Sequence[str]) -> bool:
    """Whether a third of the longer texts have no common English word."""
    longer = [words for text in texts if len(words := _WORD.findall(text.lower())) >= _WORDS_TO_TELL]
    return 3 * sum(not _reads_as_english(words) for words in longer) > max(len(longer), len(texts) / 2)


def _reads_as_english(words: Sequence[str]) -> bool:
    return sum(word in _ENGLISH for word in words) > 0.06 * len(words)
