"""Texts that are nobody's opinion: empty ones, non-answers and mails that a machine wrote."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sayso.errors import Message
from sayso.schema import Finding, text_key
from sayso.text.mails import FIRST_PERSON
from sayso.text.wording import counted

NO_TEXT, NON_ANSWERS, MACHINE_MAILS = "no-text", "non-answers", "machine-mails"

_MESSAGES = {
    NO_TEXT: "Set aside {rows} with no text. A rating there still counts.",
    NON_ANSWERS: 'Set aside {rows} with a non-answer, such as "n/a" or "no comment". A rating there still counts.',
    MACHINE_MAILS: "Set aside {rows} that a machine wrote, such as automatic replies, bounces and notifications.",
}
_NON_ANSWER = re.compile(
    "n ?a|nan|null|nil|none|nope|no|nothing|no answer|x+|idk|tbd|blank|undefined|(see|same as) above"
    "|not (applicable|provided|sure|really|at (this time|the moment))|(i )?do ?n ?o?t know"
    "|no (further |other |additional )?(comments?|feedback|remarks?|suggestions?|idea|opinion|reason|text|subject|title"
    "|review|negatives?|positives?|cons|pros)( given| provided)?|no (answer|response) (given|provided)"
    "|(none|nothing)( (else|more|really|much|at all|in particular|so far|to (add|say|report|mention)|comes to mind"
    "|(that )?i can think of))+|(i )?can ?(t|not) think of any(thing)?"
    "|there are no comments available for this review|th(e|is) user didn t write a review.*"
    "|k ?a|nein|nichts|nix|keine?( (angaben?|kommentar|ahnung|anmerkungen))?|weiss (ich )?nicht"
    "|non|r ?a ?s|néant|rien( à (signaler|ajouter|dire))?|aucune?|(sans|aucun|pas de) (commentaires?|avis|objet)"
    "|je ne sais pas|nada( (que|a) (añadir|agregar|decir|comentar|declarar|acrescentar))?|ningun[oa]|no (sé|se|aplica)"
    "|(sin|ningún|sem) coment[aá]rios?|não( sei)?|nenhuma?|niente|nulla|nessuno?( commento)?|non (lo )?so"
    "|n ?v ?t|nee|niets|niks|geen( (commentaar|opmerkingen|idee|mening))?|nie( wiem)?|nic|brak( uwag| komentarza)?"
    "|nej|inget|ingen( kommentar)?|(yorum )?yok|hayır|tidak ada|нет|ничего|(нет|без) комментариев|не знаю"
    "|(特に)?(なし|無し|ない(です)?|ありません)|わからない|ノーコメント|[暂暫]?[无無]|[没沒]有|不知道|无意见"
    "|此用户(没有|未)填写评[价论](内容)?|(해당|딱히|특별히|의견)? ?(없음|없습니다|없어요|없다)|모름|모르겠습니다"
)
_EMOTICON = re.compile(r"[:;=]['-]?[()]|\^\^|\+")
_AUTOMATIC_SUBJECT = re.compile(
    r"\W{0,3}(auto(matic|mated)?[ -]?(reply|response)|out of (the )?office( \w*reply)?|undeliver(able|ed mail.{0,20})"
    "|delivery status notification|mail delivery (failed|subsystem)|returned mail|automatische antwort|unzustellbar"
    "|abwesenheitsnotiz|réponse automatique|respuesta automática|r[ei]sposta autom[aá]tica|automatisch antwoord"
    r"|автоматический ответ|自動(返信|応答)|自动[回答]复|자동 ?(회신|응답)) ?([:：\]】(\n]|[-–] )"
)
_AUTOMATIC_SENTENCE = re.compile(
    r"(^|[.!] |\n)(this is an auto(mated|matic|-generated|matically generated) (e-?mail|message|reply|response|notif)"
    "|this (e-?mail|message) (was|has been|is) (automatically (generated|sent)|(generated|sent|created) automatically)"
    r"|dies ist eine automatisch\w* (\w+ )?(e-mail|nachricht|antwort)|ceci est une? \w+ automatique"
    r"|este es un \w+ automático|delivery (has failed to these|to the following) recipient"
    r"|your (message|e-?mail) (to \S+ )?(could ?n[o'’]t be|was ?n[o'’]t) delivered)"
)
_AWAY = re.compile(
    r"\b(i am|i['’]m|i will be) (currently |now )?(out of (the )?office|away from|on (\w+ )?(leave|holiday|vacation))"
    r"|ich bin .{0,40}(nicht im büro|abwesend|außer haus)|je suis (actuellement )?(absente?|en congés?)"
    r"|fuera de la oficina|fuori (dall.)?ufficio|fora do escritório|ben .{0,30}afwezig|不在にして"
)
_WILL_ANSWER = re.compile(
    r"(will|['’]ll) (reply|respond|answer|get back)|access to (my )?e-?mail|urgent (matter|enquir|inquir)|in my absence"
    r"|dringenden|beantworte|répondrai|cas d.urgence|responderé|urgentes|risponderò|responderei|beantwoord|返信"
)
_OPENING = 300  # characters, within which a machine says what it is
_CHANGING = re.compile(r"\d+")
_TEMPLATE_USES = 5


def set_aside(texts: Sequence[str]) -> dict[str, list[int]]:
    """Positions by the code of their finding. Give it the `text` of each of `own_words`."""
    templated = set(_from_templates(texts))
    found = defaultdict(list)
    for position, text in enumerate(texts):
        if not text.strip():
            found[NO_TEXT].append(position)
        elif is_non_answer(text):
            found[NON_ANSWERS].append(position)
        elif position in templated or _is_automatic(text[:_OPENING].lower()):
            found[MACHINE_MAILS].append(position)
    return dict(found)


def set_aside_findings(positions: Mapping[str, Sequence[int]]) -> list[Finding]:
    return [
        Finding(code, "notice", Message(_MESSAGES[code], rows=counted(len(rows), "row")), tuple(rows))
        for code, rows in positions.items()
    ]


def is_non_answer(text: str) -> bool:
    """Such as "n/a", "no comment" or a dash. "Good" and a smiley are answers."""
    if len(text) > 80 or _EMOTICON.search(text) or any(unicodedata.category(letter) == "So" for letter in text):
        return False
    words = " ".join(re.findall(r"[^\W_]+", text_key(text)))
    return not words or bool(_NON_ANSWER.fullmatch(words))


def _is_automatic(opening: str) -> bool:
    is_away = _AWAY.search(opening) and _WILL_ANSWER.search(opening)
    return bool(is_away or _AUTOMATIC_SUBJECT.match(opening) or _AUTOMATIC_SENTENCE.search(opening))


def _from_templates(texts: Sequence[str]) -> Iterator[int]:
    """People may write the same short complaint, but not the same long text around different numbers."""
    uses = defaultdict(list)
    for position, text in enumerate(texts):
        template, numbers = _CHANGING.subn("0", text)
        if numbers and _width(template) >= (80 if FIRST_PERSON.search(template) else 60):
            uses[hash(template)].append(position)
    found = [rows for rows in uses.values() if len({texts[row] for row in rows}) >= _TEMPLATE_USES]
    # Where nearly every text follows a template, they come from a form that people filled in.
    if sum(map(len, found)) <= 0.8 * len(texts):
        yield from (position for rows in found for position in rows)


def _width(text: str) -> int:
    """An East Asian letter says as much as two others."""
    return len(text) + sum(letter >= "\u3000" for letter in text[:80])
