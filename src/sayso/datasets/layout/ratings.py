"""Ratings as people write them, and the headings that they stand under."""

import re
from collections.abc import Iterable

from sayso.schema import text_key
from sayso.tables.column_roles import heading_in_words, is_output

_NUMBER = r"(-?[0-9]{1,3}(?:[.,][0-9]{1,2})?)"
_TOP = r"(?:5|10|100)(?:[.,]0)?"
_FORMS = (
    # The top of the scale comes first in Japanese, Korean, Turkish and Hindi.
    re.compile(rf"\D{{0,4}}{_TOP}\D{{0,8}}(?:うち|中|満点|满分|만점에?|중|üzerinden|में से)\D{{0,3}}?{_NUMBER}\D{{0,8}}"),
    re.compile(rf"(?:out of |满分|滿分|満点){_TOP}\D{{1,10}}?{_NUMBER}\D{{0,8}}"),
    re.compile(rf"(?:rated |rating:? |[★☆星] ?)?{_NUMBER}(?![0-9.,:-])\D{{0,14}}(?:{_TOP})?\D{{0,10}}"),
    re.compile(rf"{_NUMBER}(?: [-–=] |[:.] | \()\D{{1,30}}"),  # "10 - Extremely likely"
)
# Each line has the words for one to five stars.
_SCALES = """
    one, two, three, four, five
    ein|eins, zwei, drei, vier, fünf
    un|une|uno|una|um|uma, deux|dos|due|dois|duas, trois|tres|tre|três, quatre|cuatro|quattro|quatro, cinq|cinco|cinque
    een|één, twee, drie, vier, vijf
    一, 二|两, 三, 四, 五
    terrible|awful|very poor|very bad, poor|bad, average|fair|ok|okay, good|very good, excellent
    very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, neutral, satisfied, very satisfied
    sehr unzufrieden, unzufrieden, teils/teils, zufrieden, sehr zufrieden
    très insatisfait, insatisfait, neutre, satisfait, très satisfait
    muy insatisfecho, insatisfecho, neutro, satisfecho, muy satisfecho
    非常不满意, 不满意, 一般, 满意, 非常满意
    とても不満, 不満, 普通, 満足, とても満足
    매우 불만족, 불만족, 보통, 만족, 매우 만족"""
_IN_WORDS = {
    word: float(stars)
    for scale in _SCALES.strip().splitlines()
    for stars, words in enumerate(scale.strip().split(", "), 1)
    for word in words.split("|")
}
_IN_WORDS["neither satisfied nor dissatisfied"] = 3.0
_AROUND_A_WORD = re.compile(
    r"^somewhat |[ _-]?(stars?|sterne?|étoiles?|estrell?as?|stell[ae]|ster(ren)?|[つ颗]?星)( .*)?$"
)

_RATING = re.compile(
    r"\b(ratings?|stars?|scores?|overall|csat|nps|sterne|note|étoiles|estrell?as|valoración|puntuación|calificación"
    r"|nota|voto|stelle|valutazione|avaliação|sterren|cijfer|ocena|puan|оценка|рейтинг|\w*bewertung)\b"
    r"|评分|評分|星级|星級|打分|評価|評点|평점|별점|점수|^星"
)
_QUESTION = re.compile(
    r"recomm?[ae]nd|satisf|\byou rate\b|\bscale\b|empfehl|zufrieden|consigli|soddisf|aanbevel|aanra[ad]|tevreden"
    r"|рекоменд|推荐|推薦|满意|[勧薦]め|すすめ|満足|추천|만족"
)
_NOT_A_REVIEWERS = re.compile(
    r"\b(average|avg|mean|aggregate|moyenne|promedio|m[eé]dia|count|number|num|votes|helpful\w*|sentiment|confidence)\b"
    r"|durchschnitt|gemiddeld|средн|anzahl|平均|평균"
)
_OVERALL = re.compile(r"overall|general|global|gesamt|総合|总体|종합")
_REVIEWERS = re.compile(r"\b(review(er)?|user|customer|guest|your|my|own)\b")


def read_rating(cell: str) -> float | None:
    """The rating in 4, "4,5", "4/5", "4.0 out of 5 stars", "5つ星のうち4.0", "FOUR", "Satisfied" or ★★★★☆."""
    if len(cell) > 60:
        return None
    written = text_key(cell).replace("\N{MINUS SIGN}", "-")
    if match := next(filter(None, (form.fullmatch(written) for form in _FORMS)), None):
        return float(match[1].replace(",", "."))
    if re.fullmatch("[★⭐*☆\ufe0f ]+", written):
        return float(len(re.findall("[★⭐*]", written))) or None
    return _IN_WORDS.get(_AROUND_A_WORD.sub("", written))


def usual_ratings(cells: Iterable[str]) -> list[float]:
    """The ratings in a column's filled cells. There are none unless most are from 0 to 10."""
    found = list(map(read_rating, cells))
    usual = [rating for rating in found if rating is not None and 0 <= rating <= 10]
    return usual if len(usual) >= 0.7 * len(found) else []


def rating_rank(heading: str) -> int | None:
    """How surely a heading names the reviewer's rating of the whole: 0 is the surest, and None is not at all."""
    words = heading_in_words(heading)
    is_question = _QUESTION.search(words)
    if not (_RATING.search(words) or is_question) or is_output(heading):
        return None
    if _NOT_A_REVIEWERS.search(words) and not (is_question and len(words.split()) > 4):
        return None
    is_plain = not _REVIEWERS.sub("", _RATING.sub("", words)).strip()
    if _OVERALL.search(words) or (is_plain and _REVIEWERS.search(words)):
        return 0
    return 1 if is_plain else 2 if is_question else 3


def holds_ratings(heading: str, cells: Iterable[str]) -> bool:
    """Whether these filled cells are ratings by reviewers. Those of a model's "score" or of "Recommended" end at 1."""
    ratings = usual_ratings(cells) if rating_rank(heading) is not None else []
    are_thumbs = set(ratings) <= {0, 1} and _RATING.search(heading_in_words(heading))
    return bool(ratings) and (max(ratings) > 1 or bool(are_thumbs))
