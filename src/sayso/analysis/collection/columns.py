"""Which of the other columns hold the date, the product and the rating."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from sayso.datasets.layout.ratings import holds_ratings, rating_rank
from sayso.datasets.layout.ratings import read_rating as read_rating
from sayso.errors import Option, SaysoError
from sayso.schema import Prediction, text_key
from sayso.tables.column_roles import heading_in_words, names_a_visit
from sayso.tables.dates import is_written_date, readings

BLANK = "(blank)"
MAX_SEGMENTS = 10_000
_SAMPLE = 500

_DATE_NAME = re.compile(
    r"\b(date|day|month|time|timestamp|datetime|created|posted|submitted|published|fecha|data)\b|datum"
    r"|日期|时间|時間|日付|日時|날짜|일자|일시|작성일|등록일"
)
_REVIEW_NAME = re.compile(r"review|creat|post|submit|publish|评论|评价|投稿|작성|리뷰")
_REPLY_NAME = re.compile(r"repl[yi]|answer|owner|antwort|回复|返信|답글")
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
_PLACE_NAME = re.compile(r"\b(name|title|place|business|listing|property)\b")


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
        named = [
            name for name in self.names if _DATE_NAME.search(heading_in_words(name)) and self._mostly(name, readings)
        ]
        found = named or [name for name in self.names if self._mostly(name, is_written_date)]
        # The day of the review, rather than the day of the order or of the shop's reply.
        found = [name for name in found if not _REPLY_NAME.search(heading_in_words(name))] or found
        return min(found, key=lambda name: not _REVIEW_NAME.search(heading_in_words(name)), default=None)

    def rating(self, given: str | None) -> str | None:
        if given is not None:
            return self._named(given, "rating_column")
        named = [name for name in self.names if rating_rank(name) is not None]
        found = [name for name in named if holds_ratings(name, self._sample(name))]
        # A place's average has decimals, and is the same in all its rows. So are a hotel's own stars.
        fixed = list(filter(self._is_fixed_by_place, found))
        own = [name for name in found if name not in fixed or not self._has_decimals(name)]
        return min(
            own, key=lambda name: (name in fixed, len(set(self._sample(name))) < 2, rating_rank(name)), default=None
        )

    def segment(self, given: str | None, taken: Sequence[str | None]) -> str | None:
        if given is not None:
            return self._named(given, "by")
        free = [name for name in self.names if name not in taken and rating_rank(name) is None]
        visits = [name for name in free if names_a_visit(name) and not self._mostly(name, re.compile(r"\d").search)]
        named = ([name for name in free if pattern.search(heading_in_words(name))] for pattern in _SEGMENT_NAMES)
        for found in (*named, visits):
            for name in sorted(found, key=lambda name: bool(_CODE_NAME.search(heading_in_words(name)))):
                sizes = Counter(filter(None, self.cells(name)))
                # A shop has many products with a single review, and that must not hide those that have more.
                if 1 < len(sizes) <= MAX_SEGMENTS and sizes.most_common(2)[1][1] > 1:
                    return name
        return None

    def _is_fixed_by_place(self, name: str) -> bool:
        patterns = (*_SEGMENT_NAMES[:2], _PLACE_NAME)
        for place in self.names:
            if rating_rank(place) is None and any(pattern.search(heading_in_words(place)) for pattern in patterns):
                pairs = [pair for pair in zip(self.cells(place), self.cells(name), strict=True) if all(pair)]
                if pairs and 3 * len(set(pairs)) <= len(pairs) and len(set(pairs)) == len(dict(pairs)):
                    return True
        return False

    def _has_decimals(self, name: str) -> bool:
        return any((read_rating(cell) or 0) % 1 for cell in self._sample(name))

    def _sample(self, name: str) -> list[str]:
        return list(filter(None, self.cells(name)))[:_SAMPLE]

    def _mostly(self, name: str, fits: Callable[[str], object]) -> bool:
        sample = self._sample(name)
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
