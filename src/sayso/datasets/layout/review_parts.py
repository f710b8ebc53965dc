"""The columns of an export that are parts of a review, and the one that is the shop's answer to it."""

import re
from collections.abc import Sequence

from sayso.datasets.layout.columns import FEW_ROWS, Column
from sayso.tables.column_roles import ColumnRole, heading_in_words, is_output
from sayso.tables.values import is_sentence
from sayso.text.sentiment_words import Tone

_ANSWER = (
    r"respon[sd]\w*|answers?|\w*antwort\w*|r[eé]ponses?|respuestas?|r[ei]spost[ae]|antwoord|reactie|odpowiedź|ответ"
)
_SHOP = r"owner|developer|seller|merchant|vendor|manage(r|ment)|agent|admin|host"
_REPLY = re.compile(
    rf"^(?!customer|user|client|kunden).*(\brepl(y|ies|ied)\b|回[复覆]|返信|답글|답변)"
    rf"|\b({_SHOP}) (comment|message|note)"
    rf"|^(?=.*\b({_ANSWER})\b).*\b({_SHOP}|shop|store|business|company|hotel|property|brand|support|staff|official|our)\b"
)
_ANY_ANSWER = re.compile(rf"\b({_ANSWER})\b")
_REVIEW = re.compile(r"review|comment|feedback|bewertung|rezension|kommentar|avis|reseña|opini|coment|recensi|отзыв")
_TITLE = re.compile(
    r"(?P<before>(review|comment|feedback|ticket|case|e ?mail|message|bewertungs|レビュー|리뷰|评论|评价)s? ?)?"
    r"(title|subject|headline|heading|summary|titel|überschrift|betreff|titre|objet|sujet|t[ií]tulo|asunto|assunto|titolo"
    r"|oggetto|onderwerp|tytuł|başlık|заголовок|제목|タイトル|件名|标题|標題)"
    rf"(?P<after> (\w{{1,5}} ){{0,2}}({_REVIEW.pattern})\w*)?"
)
# The bad words are tried first, since "did not like" holds "like".
_TONES = {
    Tone.BAD: re.compile(
        r"\b(cons|contras?|contro|n[eé]gati\w+|dislike[ds]?|(not|d(o|id)n ?t) (you )?(like|enjoy)|least|worst"
        r"|bad|minus|improve\w*|better|disadvantages|drawbacks|nachteile?|(nicht|weniger) (gut|gefallen)|verbessern"
        r"|inconvénients|(pas|moins) (aimé|plu)|faibles|améliorer|desventajas|no (te |le |me )?gustó|menos|mejorar"
        r"|svantaggi|difetti|desvantagens|nadelen|minpunten|wady|недостатки|минусы)\b|^con$"
        r"|缺点|缺點|不满|不喜欢|단점|아쉬|悪|不満|短所|改善|개선"
    ),
    Tone.GOOD: re.compile(
        r"\b(^pro$|pros|positi\w+|(?<!would you )like[ds]?|loved?|enjoy(ed)?|best|good|well|plus|advantages"
        r"|vorteile?|gefallen|avantages|aimé|plu|forts|ventajas|gustó|vantaggi|pregi|vantagens|prós|voordelen"
        r"|pluspunten|zalety|достоинства|плюсы)\b|优点|優點|满意|喜欢|장점|좋|良|満足|長所"
    ),
}


def without_replies(columns: Sequence[Column]) -> list[Column]:
    """A survey's "Response" is the customer's. Beside a review, it is the shop's."""
    words = {column: heading_in_words(column.heading) for column in columns}
    others = [column for column in columns if not _REPLY.search(words[column])]
    unanswering = [column for column in others if not _ANY_ANSWER.search(words[column])]
    if any(_REVIEW.search(words[column]) and _holds_sentences(column) for column in unanswering):
        return unanswering
    has_text = any(_holds_sentences(one) or (one.role is ColumnRole.TEXT and _holds_words(one)) for one in others)
    return others if has_text else list(columns)


def toned_columns(columns: Sequence[Column]) -> dict[str, Tone]:
    """The headings of what people liked and what they disliked, where a table has both."""
    found = {}
    for column in columns:
        words = heading_in_words(column.heading)
        tone = next((tone for tone, pattern in _TONES.items() if pattern.search(words)), None)
        if tone and _holds_words(column):
            found[column.heading] = tone
    return found if len(set(found.values())) > 1 else {}


def title_column(columns: Sequence[Column]) -> Column | None:
    titles = {column: found for column in columns if (found := _TITLE.fullmatch(heading_in_words(column.heading)))}
    named = [column for column, found in titles.items() if found["before"] or found["after"]]
    return next(filter(_holds_words, named or [column for column in titles if not _holds_names(column)]), None)


def _holds_words(column: Column) -> bool:
    is_data = column.is_numeric or column.holds_flags or column.holds_dates or column.holds_codes or column.structures
    is_a_scale = column.holds_sentiment_words and len(column.counts) <= 5
    return bool(column.counts) and not (is_data or is_a_scale or is_output(column.heading))


def _holds_sentences(column: Column) -> bool:
    return _holds_words(column) and column.share(is_sentence) >= 0.3


def _holds_names(column: Column) -> bool:
    """A plain "Title" may be a product's, or Mr and Ms. Those recur, and their words start with capitals."""
    total = column.distinct.total()
    capitalised = sum(
        count
        for cell, count in column.distinct.items()
        if 2 * sum(word[0].islower() for word in cell.split()) < len(cell.split())
    )
    return total >= FEW_ROWS and 3 * len(column.distinct) <= total and capitalised >= 0.8 * total
