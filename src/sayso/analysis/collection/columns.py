"""Which of the other columns hold the date, the product and the rating."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from sayso.errors import Option, SaysoError
from sayso.schema import Prediction, text_key
from sayso.tables.dates import is_written_date, readings

BLANK = "(blank)"
MAX_SEGMENTS = 10_000
_SAMPLE = 500

_DATE_NAME = re.compile(
    r"\b(date|day|month|time|timestamp|datetime|created|posted|submitted|published|fecha|data)\b|datum"
    r"|日期|时间|時間|日付|日時|날짜|일자|일시|작성일|등록일"
)
_REVIEW_NAME = re.compile(r"review|creat|post|submit|publish|评论|评价|投稿|작성|리뷰")
_RATING_NAME = re.compile(
    r"\b(ratings?|stars?|score|overall|csat|nps|sterne|bewertung|note|étoiles|estrellas|valoración|puntuación|nota"
    r"|voto|stelle)\b|评分|評分|星级|星級|打分|評価|평점|별점|점수"
)
# In the order that an analyst would try them.
_SEGMENT_NAMES = (
    re.compile(
        r"\b(products?|items?|article|artikel|produit|producto|produto|prodotto)\b|produkt|商品|产品|產品|製品|상품|제품"
    ),
    re.compile(r"\b(sku|asin|model|brand|app|hotel|restaurant|shop|store|branch|seller)\b|店|品牌|매장|지점|브랜드"),
    re.compile(r"\b(location|country|region|market|city|channel|platform|department|team)\b|国家|地区|城市|국가|지역"),
    re.compile(r"\b(variations?|variants?|variante|style|colou?r|farbe|couleur)\b|颜色|款式|색상|옵션"),
)
_CODE_NAME = re.compile(r"\b(id|code|number|no|url|price)\b|编号|번호|코드")
_RATING = re.compile(
    r"(?:rated |rating:? )?(-?[0-9]{1,3}(?:[.,][0-9]{1,2})?)(?![0-9.,:-])[^0-9]{0,12}(?:5|10|100)?\D{0,8}"
)


class Columns:
    """The columns that came with the texts. A name of None is looked for; an empty name means none."""

    def __init__(self, predictions: Sequence[Prediction]) -> None:
        self._predictions = predictions
        self.names = list(dict.fromkeys(name for prediction in predictions for name in prediction.columns))

    def cells(self, name: str) -> list[str]:
        return [prediction.columns.get(name, "").strip() for prediction in self._predictions]

    def date(self, given: str | None) -> str | None:
        if given is not None:
            return self._named(given, "date_column")
        named = [name for name in self.names if _DATE_NAME.search(_words(name)) and self._mostly(name, readings)]
        found = named or [name for name in self.names if self._mostly(name, is_written_date)]
        # The day of the review, rather than the day of the order.
        return min(found, key=lambda name: not _REVIEW_NAME.search(_words(name)), default=None)

    def rating(self, given: str | None) -> str | None:
        if given is not None:
            return self._named(given, "rating_column")
        named = (name for name in self.names if _RATING_NAME.search(_words(name)))
        return next((name for name in named if self._mostly(name, _is_usual_rating)), None)

    def segment(self, given: str | None, taken: Sequence[str | None]) -> str | None:
        if given is not None:
            return self._named(given, "by")
        for pattern in _SEGMENT_NAMES:
            found = [name for name in self.names if name not in taken and pattern.search(_words(name))]
            for name in sorted(found, key=lambda name: bool(_CODE_NAME.search(_words(name)))):
                sizes = Counter(filter(None, self.cells(name)))
                # A shop has many products with a single review, and that must not hide those that have more.
                if 1 < len(sizes) <= MAX_SEGMENTS and sizes.most_common(2)[1][1] > 1:
                    return name
        return None

    def _mostly(self, name: str, fits: Callable[[str], object]) -> bool:
        sample = list(filter(None, self.cells(name)))[:_SAMPLE]
        return bool(sample) and sum(bool(fits(cell)) for cell in sample) >= 0.7 * len(sample)

    def _named(self, given: str, option: str) -> str | None:
        if not given:
            return None
        alike = [name for name in self.names if text_key(name) == text_key(given)]
        if not alike:
            found = ", ".join(map(repr, self.names)) or "none but the text and its labels"
            problem = "{option} names the column '{given}', which the predictions lack. They have: {found}."
            raise SaysoError("unknown-column", problem, option=Option(option), given=given, found=found)
        return given if given in alike else alike[0]


def _words(name: str) -> str:
    """reviewDate and review_date, as "review date"."""
    return text_key(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name))


def read_rating(cell: str) -> float | None:
    """The rating in 4, "4,5", "4/5", "4.0 out of 5 stars" or ★★★★☆."""
    written = unicodedata.normalize("NFKC", cell).casefold().replace("\N{MINUS SIGN}", "-")
    if match := _RATING.fullmatch(written):
        return float(match[1].replace(",", "."))
    if re.fullmatch("[★⭐*☆\ufe0f ]+", written):
        return float(len(re.findall("[★⭐*]", written))) or None
    return None


def _is_usual_rating(cell: str) -> bool:
    rating = read_rating(cell)
    return rating is not None and 0 <= rating <= 10


def read_segments(cells: Sequence[str], column: str) -> list[str]:
    """Each cell in the commonest spelling of its value."""
    spellings: dict[str, str] = {"": BLANK}
    merged = {cell: spellings.setdefault(text_key(cell), cell) for cell, _ in Counter(cells).most_common()}
    if len(spellings) - 1 > MAX_SEGMENTS:
        problem = (
            "The column '{column}' has {count:,} different values, and at most {most:,} can be compared. "
            "Give {@by} a column that groups the texts, such as a product or a shop."
        )
        raise SaysoError("too-many-segments", problem, column=column, count=len(spellings) - 1, most=MAX_SEGMENTS)
    return [merged[cell] for cell in cells]
