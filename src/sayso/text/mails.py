"""The parts of a mail that are not its message: earlier mails, greetings, signatures and disclaimers.

mail-parser-reply knows how mail programs word these in many languages. Its own parser cuts everything after a dash or a
line that opens with thanks, which loses sentences of reviews. So its patterns are tried here on short, whole lines.
"""

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import islice

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_SHORT_LINE = 200

_HELLO = (
    "hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern|hallo|guten "
    "(?:tag|morgen|abend)|sehr geehrter?|bonjour|bonsoir|madame|monsieur|hola|buen[oa]s (?:d[ií]as|tardes|noches)"
    "|estimad[oa]s?|ciao|salve|buongiorno|buonasera|gentile|ol[aá]|bom dia|boa tarde|prezad[oa]s?|geachte|hoi"
    "|goede(?:morgen|middag)|hej|dzień dobry|здравствуйте|добрый день|merhaba"
)
_ADDRESSEE = (
    "there|all|everyone|team|support|customer|service|sirs?|or|madam|damen|und|herren|zusammen|monsieur|madame|equipo"
    "|señores|heer|mevrouw"
)
_GREETING = re.compile(
    rf"\s*(?:(?i:(?:{_HELLO})(?:,?[ /](?:{_ADDRESSEE}))*)"
    r"(?:(?: [A-ZÀ-Þ][\w.-]*){1,3}[,:](?= *[\r\n])| ?[,!:.]+|(?= *[\r\n]))"
    r"|(?:안녕하세요|안녕하십니까|[您你]好|こんにちは|(?:いつも)?お世話になっております)[,.!，。！、])\s*"
)
_FAREWELLS = (
    "(?:(?:with )?(?:best|kind|kindest|warm|warmest|many) )?regards|best wishes|(?:yours )?(?:sincerely|faithfully)"
    "|(?:mit )?(?:freundliche|beste|viele|liebe)n? gr(?:ü|ue)(?:ß|ss)en?|mfg|(?:bien )?cordialement|atentamente"
    "|(?:un )?saludos?(?: cordiales)?|(?:cordiali|distinti) saluti|atenciosamente|(?:met )?vriendelijke groet(?:en)?"
    "|с уважением"
)
_THANKS = (
    "(?:many )?thanks?(?: you)?(?: in advance| again| (?:and|&) regards)?|cheers|danke|vielen dank|merci(?: d.avance)?"
    "|grazie|obrigad[oa]|groet(?:en|jes)|(?:どうぞ|何卒)?よろしくお願い(?:いた|致)?します|敬具"
)
_NAME = r"(?-i:(?:[ ,]+[A-ZÀ-ÞА-Я][\w.'-]*){0,3})"
_DEVICE = r"iphone|ipad|android|samsung|galaxy|huawei|blackberry|outlook|g?mail|windows|ios|\w*phone|mobile|tablet"
_SENT = (
    "sent (?:from|via|with)|get outlook for|von meinem|gesendet (?:von|mit)|envoyé (?:de|depuis)|inviato da|sendt fra"
    "|enviado (?:desde|do|de)|ver(?:zonden|stuurd) vanaf|skickat från|wysłane z|отправлено с"
)
_SENT_FROM = (
    rf"(?:(?:{_SENT})(?: \w+){{0,2}} (?:{_DEVICE})(?: (?:{_DEVICE}|for|für|pour|para|device|gesendet|\w?\d+))*"
    rf"|(?:发自我的|从我的|나의 ) ?(?:{_DEVICE}|\w{{0,4}}手机)(?:发送|에서 보냄)?|(?:{_DEVICE})から送信)\.?"
)
_DEVICE_LINE = re.compile(rf"{_SENT_FROM}(?: ?<http\S+>)?", re.IGNORECASE)
# Some exports put a whole mail on one line.
_RUN_ON_ENDING = re.compile(rf"(?<=[.!?]) +(?:(?:{_FAREWELLS}){_NAME}[ ,.]*)?(?:{_SENT_FROM})?$", re.IGNORECASE)
_RUN_ON_QUOTE = re.compile(
    r"-{2,12} ?(?i:original|forwarded|ursprüngliche|weitergeleitete|message|mensaje|messaggio|mensagem|oorspronkelijk"
    r"|原始|元の|원본)[\w' ]{2,20}-{2,}|(?<=[.!?] )(?:On|Am|Le|El|Il|Op|Em) [^\n]{6,50}\d:\d\d[^\n]{0,120}?"
    r"(?:wrote|schrieb[^\n:]{1,80}|a écrit ?|escribió|ha scritto|schreef[^\n:]{1,80}|escreveu):"
)
_STAMP = re.compile(r"\d:\d\d|\w@\w|\d[./-]\d\d?[./-]\d|\b20\d\d\b")
_WROTE = re.compile(r"(?=.*\d:\d\d)(?=.*(?:\w@\w|escribió|schreef|escreveu|пишет|написал)).*[:：]$", re.DOTALL)
_FIELD = re.compile(r"\*?\w[\w -]{0,14}[:：]")
_RULE = re.compile(r"[-_=*—]{2,}")
_CONTACT = re.compile(r"\w@\w|www\.|https?:|\d{3}\D?\d{3}| \| ")
FIRST_PERSON = re.compile(
    r"\b(?:I|(?i:my|me|ich|meine?[mnr]?|je|j'ai|mon|mi|mio|meu|minha|ik|mijn|я|мой))\b|私|我(?!们)"
)
_LEGAL = tuple(
    re.compile(words, re.IGNORECASE)
    for words in (
        "mail|messag|nachricht|courriel|mensa[jg]e|correo|bericht|communication|メール|邮件|메일",
        "confiden[tcz]|privileged|vertraulich|riservat|vertrouwelijk|機密|保密|机密|기밀",
        "intended|addressee|recipient|in error|adressat|empfänger|irrtümlich|destinat|geadresseerde|誤|收件人|수신",
    )
)
_PRINTING = re.compile(r"(?=.*(environ|umwelt|ambiente|milieu)).*(before print|drucken|imprim|stampa|print\w* this)")


def trimmings(text: str, footers: Container[str] = ()) -> list[Span]:
    """The spans to leave out, in order. `footers` are paragraphs that are known to be nobody's own words."""
    if "\n" not in text and ":" not in text and "--" not in text:
        return _of_one_line(text)
    lines = _without_quotes(text, [line.span() for line in _LINE.finditer(text)])
    lines = [line for line in lines if not _DEVICE_LINE.fullmatch(text, *line)]
    if not lines:
        return [(0, len(text))]
    greeting, lines = _without_greeting(text, lines)
    lines = _without_signature(text, _without_footers(text, lines, footers, after=greeting))
    gaps = zip([0, *(end for _, end in lines)], [*(start for start, _ in lines), len(text)], strict=True)
    cuts = [(start, end) for start, end in gaps if text[start:end].strip()]
    return sorted({*cuts, *_ending(text, *lines[-1])})


def last_paragraphs(text: str) -> tuple[str, list[str]]:
    """A text's first paragraph, and those at its end that could be a footer."""
    first, *others = map(_as_footer, _PARAGRAPH_BREAK.split(text.strip()))
    return first, [one for one in others[-3:] if len(one) >= 40 and not FIRST_PERSON.search(one)]


def _as_footer(paragraph: str) -> str:
    return re.sub(r"\d+", "0", " ".join(paragraph.split()))


def _of_one_line(text: str) -> list[Span]:
    if _DEVICE_LINE.fullmatch(text):
        return [(0, len(text))]
    if (greeting := _GREETING.match(text)) and greeting.end() < len(text):
        return [greeting.span(), *_ending(text, greeting.end(), len(text))]
    return _ending(text, 0, len(text))


def _ending(text: str, start: int, end: int) -> list[Span]:
    found = _RUN_ON_ENDING.search(text, max(start, end - 90), end)
    return [found.span()] if found and found[0].strip() else []


@cache
def _library() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What opens an earlier mail, and what closes a message."""
    from mailparser_reply.constants import MAIL_LANGUAGES
    from mailparser_reply.parser import EmailMessage

    languages = [code for code in MAIL_LANGUAGES if len(code) == 2]
    closings = [one.rstrip(",，.") for code in languages for one in MAIL_LANGUAGES[code].get("signatures", ())]
    sign_off = rf"(?:{_FAREWELLS}){_NAME}|(?:{'|'.join([_THANKS, *closings])})(?:,{_NAME})?"
    return EmailMessage("", languages).HEADER_REGEX, re.compile(rf"(?:{sign_off})[ ,.!，。！]*", re.IGNORECASE)


def _without_quotes(text: str, lines: list[Span]) -> list[Span]:
    """Where nothing stands above a mail's header, the mail itself is the message."""
    own: list[Span] = []
    at = 0
    while at < len(lines):
        start, end = lines[at]
        size = _header_size([text[slice(*line)] for line in lines[at : at + 8]])
        marked = at + size
        while marked < len(lines) and text[lines[marked][0]] == ">":
            marked += 1
        is_set_off = marked > at + 1 and not (own and text[own[-1][1] - 1] == ":")
        if marked > at + size and (size or is_set_off) and (own or marked < len(lines)):
            at = marked  # answers may stand between the quoted lines
        elif size and own:
            break
        elif size or marked > at:
            own += lines[at + size : marked]
            at = marked
        elif found := _RUN_ON_QUOTE.search(text, start, end):
            if own or found.start() > start:
                return own + [line.span() for line in _LINE.finditer(text, start, found.start())]
            own += [line.span() for line in _LINE.finditer(text, found.end(), end)]
            at += 1
        else:
            own.append(lines[at])
            at += 1
    return own or lines


def _header_size(lines: list[str]) -> int:
    """How many of these lines, from the first, introduce an earlier mail."""
    if len(lines[0]) > _SHORT_LINE:
        return 0
    fields = next((at for at, line in enumerate(lines) if not _FIELD.match(line)), len(lines))
    block = "\n".join(line[:_SHORT_LINE] for line in lines[:fields])
    # "From: Leeds", "To: York" and a date may be a traveller's own words. A mail has an address, or a time and more.
    is_a_mails = fields > 1 and (
        "@" in lines[0] or (fields > 2 and re.search(r"\d:\d\d", block) and _has_subject(block))
    )
    if is_a_mails and (_library()[0].match(block) or fields > 3):
        return fields
    for size in (1, 2):  # a long line may have been wrapped
        line = " ".join(lines[:size])
        is_whole = size == 1 or ("<" in line and lines[0][-1] not in ".!?" and _STAMP.search(lines[0]))
        is_dated = len(line) <= _SHORT_LINE and line[-1] in ":：" and _STAMP.search(line)
        if is_whole and is_dated and (_WROTE.match(line) or _library()[0].fullmatch(line)):
            return size
    return 0


def _has_subject(block: str) -> bool:
    return bool(
        re.search("subject|betreff|objet|asunto|oggetto|assunto|onderwerp|тема|件名|主题|제목", block, re.IGNORECASE)
    )


def _without_greeting(text: str, lines: list[Span]) -> tuple[int, list[Span]]:
    """Also where the message starts. A subject may stand above the greeting."""
    for at, (start, _) in enumerate(lines[:2]):
        if (found := _GREETING.match(text, start)) and found.end() < lines[-1][1]:
            rest = [(max(first, found.end()), last) for first, last in lines[at:] if last > found.end()]
            return rest[0][0], lines[:at] + rest
    return lines[0][0], lines


def _paragraphs(text: str, lines: list[Span]) -> Iterator[list[Span]]:
    first = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or _PARAGRAPH_BREAK.search(text, lines[at - 1][1], lines[at][0]):
            yield lines[first:at]
            first = at


def _without_footers(text: str, lines: list[Span], footers: Container[str], after: int) -> list[Span]:
    own: list[Span] = []
    for paragraph in _paragraphs(text, lines):
        whole = text[paragraph[0][0] : paragraph[-1][1]]
        if paragraph[0][0] > after and _as_footer(whole) in footers:
            continue
        # A disclaimer may be wrapped, and may follow the message with no empty line.
        opening = (start for start, end in paragraph if start > after and _LEGAL[0].search(text, start, end))
        notice = next((start for start in islice(opening, 5) if _is_legal(text[start : paragraph[-1][1]])), len(text))
        own += [(start, end) for start, end in paragraph if start < notice]
    return [line for line in own if line[0] <= after or not _is_about_printing(text[slice(*line)])]


def _is_legal(notice: str) -> bool:
    return all(words.search(notice) for words in _LEGAL) and not FIRST_PERSON.search(notice)


def _is_about_printing(line: str) -> bool:
    return len(line) < _SHORT_LINE and bool(_PRINTING.match(line.lower())) and not FIRST_PERSON.search(line)


def _without_signature(text: str, lines: list[Span]) -> list[Span]:
    """Below a sign-off, names and addresses go. A sentence there, such as a postscript, stays."""
    for at in range(max(1, len(lines) - 15), len(lines)):
        line, below = text[slice(*lines[at])], [text[slice(*one)] for one in lines[at + 1 :]]
        if _RULE.fullmatch(line):
            if all(map(_is_signature, below)):
                return lines[:at]
        elif len(line) < 60 and _library()[1].fullmatch(line):
            return lines[:at] + [one for one in lines[at + 1 :] if not _is_signature(text[slice(*one)])]
    return lines


def _is_signature(line: str) -> bool:
    words = re.findall(r"\w[\w.@'’/:-]*", line)
    if (
        len(line) > 120
        or line[-1] in "!?。！？"
        or re.match(r"(?i)p\.?s\b", line)
        or re.search(r"\b(I|[Mm]y) [a-z]", line)
    ):
        return False
    if _CONTACT.search(line) or len(words) < 2:
        return bool(_CONTACT.search(line)) or len(line) <= 25
    small = sum(word[0].islower() and len(word) > 3 for word in words)
    is_caseless = line.upper() == line.lower()
    return len(line) <= 20 if is_caseless else 3 * small < len(words) and (line[-1] != "." or not small)
