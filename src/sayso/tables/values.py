"""What a single cell looks like. Except where it says "cell", a function takes the `text_key` of one."""

import ast
import json
import re
import warnings
from decimal import Decimal
from typing import Any

from sayso.schema import text_key

_NUMBER = re.compile(r"[+-]?([0-9]{1,15}([.,][0-9]{1,17})?|[.,][0-9]{1,17})(e[+-]?[0-9]{1,2})?")
_MINUS_SIGNS = str.maketrans("−–—‐", "----")
_DATE = re.compile(
    r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\b|\d{4}-\d\d(-\d\dt|$)|\d{1,2}:\d\d|\d{4} ?[年년]"
    r"|(\w+, )?(\d{1,2}\.?[ -])?\w{3,9}\.?[ -](\d{1,2}, )?(19|20)\d\d\b"
)
_BARE_LIST = re.compile(r"""\[([^][{}"']+)]""")
_CODE = re.compile(r"https?://\S+|\S+@\S+\.\S+|[a-z#_-]*[0-9][a-z0-9#_.:/-]*")

# The long endings that languages add to these stems all mean the same: positiv, positif, positivo, pozytywny.
_SENTIMENT = re.compile(
    r"((very|somewhat|slightly|strongly|sehr|eher|très|muy|muito|molto|매우|약간|非常|很|やや|とても)[ _-]?)?"
    r"((positi|poziti|pozytyw|negati|négati|negatyw|neutr|позитив|негатив|нейтрал|положительн|отрицательн)\w{0,5}"
    r"|pos|neg|neu|mixed|conflict|good|bad|poor|great|excellent|terrible|ok|okay|gut|schlecht|gemischt|bon|mauvais"
    r"|bueno|malo|bom|ruim|olumlu|olumsuz|nötr|netral|(긍정|부정|중립)적?|좋음|나쁨|보통|ポジティブ|ネガティブ"
    r"|ニュートラル|(肯定|否定|中立)的?|良い|悪い|普通|正面|负面|負面|中性|正向|负向|負向|积极|消极|好评|中评|差评"
    r"|\+{1,2})"
)
_YES = frozenset(text_key("1 true yes y x ✓ ✔ wahr ja vrai oui verdadero sí sim 예 はい 是").split())
_NO = frozenset(text_key("0 false no n falsch nein faux non falso não 아니오 아니요 いいえ 否").split())

UNANSWERED = "?"  # under a category: nobody has said, which is not "not mentioned"
# What people and programs put in a cell that they mean to leave empty.
PLACEHOLDERS = frozenset(
    text_key(
        r"-|–|—|.|/|?|na|n/a|n.a.|nan|<na>|null|\n|k.a.|not mentioned|not applicable|없음|해당없음|なし|无|未提及"
    ).split("|")
)
SPREADSHEET_ERRORS = frozenset(text_key("#N/A #NV #DIV/0! #VALUE! #WERT! #REF! #NAME? #NUM! #NULL!").split())
TOTALS = frozenset(
    text_key("total|totals|grand total|sum|summe|gesamt|gesamtergebnis|totale|итого|합계|총계|合計|合计|总计").split(
        "|"
    )
)


def as_number(key: str) -> str | None:
    """One spelling for `1`, `1.0`, `+1` and `1,0`; None for what is not a number."""
    key = key.translate(_MINUS_SIGNS)
    if not _NUMBER.fullmatch(key):
        return None
    number = Decimal(key.replace(",", "."))
    return format(number.normalize(), "f") if number else "0"


def as_flag(key: str) -> bool | None:
    key = as_number(key) or key
    return key in _YES if key in _YES or key in _NO else None


def is_date(key: str) -> bool:
    # A longer cell that starts with a date is a text.
    return len(key) <= 40 and len(key.split()) <= 6 and bool(_DATE.match(key))


def is_code(key: str) -> bool:
    """Whether this is an order number, an address on the web or the like."""
    return len(key) <= 300 and bool(_CODE.fullmatch(key))


def is_sentiment(key: str) -> bool:
    return bool(_SENTIMENT.fullmatch(key))


def is_sentence(cell: str) -> bool:
    """Whether a cell is too wordy to be a heading or a label."""
    cell = cell.strip()
    east_asian_letters = sum(letter >= "\u3000" for letter in cell[:100])
    return len(cell.split()) >= 4 or east_asian_letters >= 8 or (" " in cell and cell.endswith((".", "!", "?")))


def as_structure(cell: str) -> list[Any] | dict[Any, Any] | None:
    """The list or object in a cell, written as JSON, as pandas writes it, or as `[billing, outage]`."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return None
    for parse in (json.loads, _python_literal):
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return list(value) if isinstance(value, set) else value if isinstance(value, list | dict) else None
    bare = _BARE_LIST.fullmatch(cell)
    return [name.strip() for name in bare[1].split(",")] if bare else None


def is_plainly_a_structure(cell: str) -> bool:
    """False for `[urgent]`, which may as well be the name of a class."""
    return (cell.strip() == "[]" or any(mark in cell for mark in ",\"'")) and as_structure(cell) is not None


def _python_literal(cell: str) -> Any:
    # NumPy leaves out the commas, and Python would join such neighbours into one string.
    cell = re.sub(r"'\s+'", "', '", cell)
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(cell)
