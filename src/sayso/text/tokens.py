"""Texts cut into the pieces that phrases are made of, with no dictionary and in any script."""

from functools import lru_cache

import regex

from sayso.schema import text_key

BREAK = "|"
FUNCTION_WORDS = frozenset(
    """
    the an and or but so as if of to in on at by for from with about into than then that this these those it its me my
    we our us you your he she his her they them their is are was were be been being am have has had do does did
    will would can could should which who what when where while there here also just not no very too all any some
    up out off
    """.split()  # noqa: SIM905
)

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}\p{{Katakana}}]]"
# A character of a script that has no spaces, a katakana word, any other word, or the end of a clause.
_TOKEN = regex.compile(
    rf"[{_UNSPACED}]\p{{M}}*|[\p{{Katakana}}ー]+|{_LETTER}+(?:['’.-]{_LETTER}+)*|[^\s\p{{L}}\p{{M}}\p{{N}}]+|\n",
    regex.VERSION1,
)
_SPACED_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]{{2,}}", regex.VERSION1)
_UNSPACED_PAIR = regex.compile(rf"(?:[{_UNSPACED}]\p{{M}}*){{2}}")
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
# Endings that do not make another word: seam and seams are one, as are 배송이 and 배송은, or 좋아요 and 좋네요.
_ENDING = regex.compile(
    r"(?<=[a-z]{2}[a-hj-rtv-z])'?s$|"
    r"(?<=\p{Hangul})(?:에서|으로|[았었했]?(?:습니다|어요|네요|는데|지만)|합니다|입니다|아요|해요|하고|[이가은는을를도에의고])$"
)


@lru_cache(maxsize=50_000)
def key_of(token: str) -> str:
    if not token[0].isalnum():
        return BREAK
    return _ENDING.sub("", text_key(token).replace("’", "'").replace(" ", ""))


def keys(text: str) -> list[str]:
    return [key_of(token) for token in _TOKEN.findall(text)]


def searchable(text: str) -> str:
    """A text holds a phrase when its searchable form holds the phrase's."""
    return f" {' '.join(keys(text))} "


def as_written(phrase: tuple[str, ...], text: str) -> str:
    """The first stretch of the text that has these keys, which it must hold."""
    tokens = list(_TOKEN.finditer(text))
    found = tuple(key_of(token[0]) for token in tokens)
    first = next(index for index in range(len(found)) if found[index : index + len(phrase)] == phrase)
    return " ".join(text[tokens[first].start() : tokens[first + len(phrase) - 1].end()].split())


@lru_cache(maxsize=50_000)
def is_unspaced(key: str) -> bool:
    return bool(_IS_UNSPACED.match(key))


def content_words(text: str) -> list[str]:
    """As written, in lower case. Where a script has no spaces, any two characters side by side are a word."""
    words = _SPACED_WORD.findall(text.lower())
    if not text.isascii():
        words += _UNSPACED_PAIR.findall(text, overlapped=True)
    return [word for word in words if word not in FUNCTION_WORDS]
