"""Hide e-mail addresses, telephone numbers, card numbers and IBANs in what is made to be passed on."""

import re
from functools import lru_cache

HIDDEN = "•"

# East Asian text touches an address with no space, so its letters are no part of one.
_LETTER = r"[^\W\u0e00-\u0e7f\u2e80-\ud7ff]"
_ADDRESS = re.compile(
    rf"{_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}[@＠](?:(?:{_LETTER}|-){{1,63}}\.){{1,8}}[a-zA-Z]{{2,24}}"
)
_MANY_DIGITS = re.compile(r"\d(?:[\s().\-‐-–－/]{0,3}\d){6}")
_IBAN = re.compile(r"(?<![a-z0-9])[a-z]{2}[0-9]{2}(?=((?:[ \xa0-]?[a-z0-9]){11,30}))", re.IGNORECASE)
# Digits that no space parts. A number is one or more of these, and may stand right beside another number.
_BLOCK = re.compile(r"[+＋]?\(?\+?\d+(?:(?:\)[.\-/]?|[.\-‐-–－/(])\d+)*+\)?")
_BETWEEN_BLOCKS = re.compile(r"[ \xa0\u202f]{1,2}(?:[-–/] )?")
_MOST_BLOCKS = 7
_DATE = re.compile(r"(?<![\d./-])(\d\d?([./-])\d\d?\2(19|20)?\d\d|(19|20)\d\d([./-])\d\d?\5\d\d?)(?![./]?\d)")
_IN_A_CODE = re.compile(r"([A-Za-z#№$€£¥₩₹_=]|[A-Z]-|\w/|\d[,:]|[#$€£¥₩₹] )$")
_UNIT = re.compile(r"[A-Za-wyz_]|[,:]\d\d?\b| ?([$€£¥₩₹%円元원]|(eur|usd|gbp|kr|zł|руб)\b)", re.IGNORECASE)
_CUE = re.compile(
    r"""(?P<phone>\b(?:t[eé]l(?:[eé][fp]\w+)?|phoned?|call(?:ed|ing)?|ring|mob(?:ile?)?|cell|fax|whatsapp|sms|text\ me
        |reach|contact\w*|handy\w*|\w*rufen|rufnummer|r?appel\w*|portable|joindre|ll[aá]m\w+|m[oó]vil|celular|ligue
        |chiam\w+|cellulare|gsm|bel|тел\w*)\b|電話|电话|手机|手機|携帯|連絡|联系|전화|연락|휴대폰|핸드폰)
    | \b(?:order|invoice|ref|reference|tracking|booking|ticket|case|serial|sku|ean|isbn|imei|item|parcel|bestell\w*
        |rechnung\w*|auftrag\w*|sendung\w*|commande|factur[ae]|colis|pedido|ordine|fattura|заказ\w*)
        (?=\b(?:\W|n[or°º]|number|num[eé]ro|id|is|was|ist|lautet){0,8}$) | (?:注文|订单|訂單|单号|주문).{0,5}$""",
    re.IGNORECASE | re.VERBOSE,
)
# Where numbers are written with no 0 in front, so that only their grouping tells them from other numbers.
_REGIONS = ("US", "ES", "IT", "PT", "PL", "CZ", "GR", "RU", "CN", "BR", "MX", "CO", "CL")


def masked(text: str) -> str:
    """The text with a • for each character of such details. It is as long as before, so offsets still hold."""
    if "@" in text or "＠" in text:
        text = _ADDRESS.sub(lambda address: HIDDEN * len(address[0]), text)
    if _MANY_DIGITS.search(text):
        text = _hiding(text, _ibans(text))
        text = _hiding(text, _numbers(text))
    return text


def _hiding(text: str, spans: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = HIDDEN * (end - start)
    return "".join(letters)


def _ibans(text: str) -> list[tuple[int, int]]:
    from stdnum import iban

    spans = []
    for match in _IBAN.finditer(text):
        ends = [match.start(1) + word.end() for word in re.finditer(r"\w+", match[1])]
        spans += [(match.start(), end) for end in ends if iban.is_valid(text[match.start() : end], check_country=False)]
    return spans


def _numbers(text: str) -> list[tuple[int, int]]:
    runs: list[list[re.Match[str]]] = []
    for block in _BLOCK.finditer(_DATE.sub(lambda date: "_" * len(date[0]), text)):
        if not (runs and _BETWEEN_BLOCKS.fullmatch(text, runs[-1][-1].end(), block.start())):
            runs.append([])
        runs[-1].append(block)
    spans = [(0, 0)]
    for run in runs:
        for at, first in enumerate(run):
            if (start := first.start()) >= spans[-1][1]:
                ends = (last.end() for last in reversed(run[at : at + _MOST_BLOCKS]))
                found = next((end for end in ends if _is_private(text, start, end, opens_run=not at)), start)
                spans.append((start, found))
    return spans


def _is_private(text: str, start: int, end: int, opens_run: bool) -> bool:
    written, before = text[start:end], text[max(0, start - 40) : start]
    groups = re.findall(r"\d+", written)
    if not 7 <= sum(map(len, groups)) <= 19:
        return False
    digits = "".join(str(int(digit)) for digit in "".join(groups))
    if written.lstrip("(")[0] in "+＋":
        return _is_possible(f"+{digits}")
    cue = next(reversed(list(_CUE.finditer(before))), None)
    is_reference = bool(cue and not cue["phone"]) or bool(_IN_A_CODE.search(before) and not cue)
    if _is_card(digits, groups):
        return len(groups) > 1 or not is_reference
    if is_reference or _UNIT.match(text, end) or before.endswith(tuple("#$€£¥₩₹")):
        return False
    if digits.startswith("00"):
        return len(digits) > 10 and _is_possible(f"+{digits[2:]}")
    if len(digits) > 12 or any(len(group) == 1 for group in groups[2:]):
        return False
    if cue and opens_run:
        return True
    if len(digits) < 9:
        return False
    return (digits[0] == "0" and (opens_run or len(groups[0]) > 3)) or (opens_run and _is_national(tuple(groups)))


def _is_card(digits: str, groups: list[str]) -> bool:
    from stdnum import luhn

    is_laid_out = len(groups) == 1 or (len(groups[0]) == 4 and all(len(group) in (4, 6) for group in groups[:-1]))
    return len(digits) >= 14 and digits[0] in "23456" and is_laid_out and bool(luhn.is_valid(digits))


def _is_possible(international: str) -> bool:
    import phonenumbers

    return phonenumbers.is_possible_number_string(international, "ZZ")


@lru_cache(maxsize=4096)
def _is_national(groups: tuple[str, ...]) -> bool:
    """Whether digits are grouped as some country groups a telephone number."""
    if len(groups) == 1:
        return False
    import phonenumbers

    for region in _REGIONS:
        try:
            number = phonenumbers.parse("".join(groups), region)
        except phonenumbers.NumberParseException:
            continue
        usual = tuple(re.findall(r"\d+", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)))
        # North America's grouping is like no other number's, so it is enough even with an unknown area code.
        if (region == "US" and len(usual) == 3 and groups[-3:] == usual) or (
            phonenumbers.is_valid_number(number) and (groups == usual or {len(group) for group in groups} == {3})
        ):
            return True
    return False
