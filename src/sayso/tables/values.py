"""What a single cell looks like. Except where it says "cell", a function takes the `text_key` of one."""

import ast
import json
import re
import warnings
from decimal import Decimal
from typing import Any

from sayso.schema import text_key
from sayso.tables.cells import UnsavedFormula

_NUMBER = re.compile(r"[+-]?([0-9]{1,15}([.,][0-9]{1,17})?|[.,][0-9]{1,17})(e[+-]?[0-9]{1,2})?")
_MINUS_SIGNS = str.maketrans("−–—‐", "----")
_BARE_LIST = re.compile(r"""\[([^][{}"']+)]""")
_CODE = re.compile(r"https?://\S+|\S+@\S+\.\S+|[a-z#_-]*[0-9][a-z0-9#_.:/-]*")

_YES = frozenset(text_key("1 true yes y x ✓ ✔ wahr ja vrai oui verdadero sí sim 예 はい 是").split())
_NO = frozenset(text_key("0 false no n falsch nein faux non falso não 아니오 아니요 いいえ 否").split())

UNANSWERED = "?"  # under a category: nobody has said, which is not "not mentioned"
# What people and programs put in a cell that they mean to leave empty.
_EMPTY = r"-|–|—|.|/|?|na|n/a|n.a.|nan|<na>|null|\n|k.a.|not mentioned|not applicable|없음|해당없음|なし|无|未提及"
PLACEHOLDERS = frozenset(text_key(_EMPTY).split("|"))
_ERRORS = """
    #N/A #NV #N/D #N/B #Н/Д #DIV/0! #¡DIV/0! #VALUE! #WERT! #VALEUR! #¡VALOR! #VALOR! #VALORE! #ЗНАЧ! #REF! #BEZUG!
    #¡REF! #NAME? #NOM? #¿NOMBRE? #NOME? #NAAM? #NAZWA? #ИМЯ? #NUM! #ZAHL! #NULL! #SPILL! #CALC! #ERROR!"""
SPREADSHEET_ERRORS = frozenset(text_key(_ERRORS).split())
TOTAL = re.compile("(grand )?totals?|totale|sum|summe|gesamt|gesamtergebnis|итого|합계|총계|合計|合计|总计")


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


def is_broken(cell: str) -> bool:
    """Whether a cell is what is left of a formula that failed, or that was never calculated."""
    return isinstance(cell, UnsavedFormula) or (len(cell) < 20 and "#" in cell and text_key(cell) in SPREADSHEET_ERRORS)


def has_no_text(cell: str) -> bool:
    return not cell.strip() or is_broken(cell)


def is_code(key: str) -> bool:
    """Whether this is an order number, an address on the web or the like."""
    return len(key) <= 300 and bool(_CODE.fullmatch(key))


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
