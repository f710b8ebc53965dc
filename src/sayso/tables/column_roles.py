"""What a column's heading says about it. Headings are hints: the cells have the last word."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

from sayso.schema import text_key

PREDICTED = "predicted:"
EVIDENCE_IN = "evidence_in:"
SPLIT_COLUMN = "split"
FILE_COLUMN = "source_file"
UNKNOWN_COLUMN = "sayso:unknown"
_WRITTEN_BY_US = (PREDICTED, "confidence:", "evidence:", EVIDENCE_IN, "score:", "sayso:")


class ColumnRole(Enum):
    TEXT = auto()
    LABEL = auto()
    TOPIC = auto()  # may be the label, or may describe the row
    CATEGORY = auto()  # a topic, or the first half of a mention
    SENTIMENT = auto()
    NUMBER = auto()  # ids, dates, stars and counts
    STATUS = auto()  # a yes or no about the row
    RATER = auto()  # who labelled the row, or in which round
    DETAIL = auto()  # products, people, places and notes


_WORDS = {
    ColumnRole.TEXT: """
        text texts review comment comments body content message feedback sentence utterance document description
        verbatim response answer question query tweet post complaint narrative transcript input reviewtext
        kommentar bewertung rezension nachricht inhalt beschreibung freitext anfrage texte commentaire avis contenu
        texto comentario comentário reseña opinión mensaje mensagem avaliação testo recensione commento messaggio
        tekst opinia komentarz recensie bericht yorum metin ulasan teks текст отзыв комментарий сообщение
        텍스트 리뷰 내용 본문 후기 문장 댓글 발화 テキスト レビュー 本文 コメント 口コミ 感想
        文本 内容 內容 评论 評論 评价 評價 正文 留言""",
    ColumnRole.LABEL: """
        label labels class classes intent intents target klasse étiquette étiquettes classe etiqueta
        etiquetas clase rótulo etichetta etykieta etiket метка класс 라벨 레이블 의도 ラベル 意図 标签 標籤 意图""",
    ColumnRole.TOPIC: """
        topic topics tag tags type theme themes reason issue department team queue emotion classification categories
        thema themen typ abteilung sujet thème motif tema motivo tipo onderwerp тема тип
        주제 유형 분류 トピック 種類 種別 分類 分类 主题 主題 类型 類型""",
    ColumnRole.CATEGORY: """
        category aspect aspects attribute feature kategorie aspekt merkmal catégorie categoría categoria aspecto
        aspetto categorie kategoria kategori категория аспект 카테고리 속성 항목 カテゴリ カテゴリー 観点 項目
        类别 類別 方面 维度 属性 屬性""",
    ColumnRole.SENTIMENT: """
        sentiment sentiments polarity stimmung polarität tonalität polarité sentimiento polaridad sentimento
        polarità polaridade sentimen duygu тональность 감성 감정 극성 感情 極性 情感 极性""",
    ColumnRole.NUMBER: """
        id ids uuid index idx no nr num number row unnamed key date timestamp datetime created updated year month
        week day age zip postcode phone stars star rating ratings score nps csat confidence count votes likes
        upvotes quantity qty amount length version nummer datum jahr monat alter sterne anzahl menge étoiles
        numéro année fecha año estrellas puntuación calificación valoración número data estrelas nota stelle voto
        numero sterren ocena puan tarih дата номер оценка рейтинг звёзды 번호 순번 날짜 작성일 일자 별점 평점 점수
        番号 日付 投稿日 評価 評点 星 点数 编号 編號 序号 序號 日期 评分 評分 星级 星級""",
    ColumnRole.STATUS: """
        verified verifiedpurchase recommend recommended recommendedind wouldrecommend helpful resolved closed
        finished reviewed checked done incentivized vine verifiziert empfohlen vérifié verificado verificato""",
    ColumnRole.RATER: """
        rater annotator coder labeler labeller labeledby labelledby tagger judge worker grader evaluator assessor
        bewerter kodierer annotateur évaluateur codeur anotador evaluador codificador avaliador annotatore valutatore
        beoordelaar oceniający разметчик аннотатор оценщик 평가자 작업자 評価者 作業者 标注员 标注者 標註者 评分者""",
    ColumnRole.DETAIL: """
        product item sku asin brand model title subject headline summary name user username author reviewer customer
        client agent email url link country region city state market location store shop branch hotel
        restaurant channel source platform device language lang locale gender segment status priority split fold
        note notes remark remarks reply produkt artikel marke titel betreff kunde autor land stadt filiale kanal
        quelle sprache notiz bemerkung produit marque titre nom auteur pays ville magasin langue producto marca
        título nombre usuario cliente país ciudad tienda canal idioma produto nome loja prodotto titolo paese naam
        ürün produk товар продукт автор страна город заголовок 상품 상품명 제품 제품명 브랜드 제목 이름 작성자 지역
        매장 국가 채널 비고 商品 商品名 製品 製品名 タイトル 名前 店舗 地域 備考 产品 產品 品牌 标题 標題 用户
        姓名 城市 地区 门店 渠道 备注 名称 名稱""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in text_key(words).split()}
# German and East Asian headings are compounds without spaces, whose last part says what they are.
_ENDINGS = {word for word in _ROLES if len(word) >= (2 if word[0] >= "\u3000" else 5)} | {"text"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_HEADING = 60


def _having(words: str) -> Callable[[str], bool]:
    """A test of whether a heading has one of these words."""
    keys = set(text_key(words).split())
    return lambda heading: len(heading) <= _LONGEST_HEADING and not keys.isdisjoint(_words(heading))


# Not roles, since "size" is as good a category as any when it holds sentiments.
names_a_variant = _having("""
    variant variants variation variations option options color colour size style flavor flavour scent material pattern
    edition configuration variante farbe größe ausführung couleur taille talla tamaño cor tamanho colore taglia kleur
    maat kolor rozmiar wariant renk beden цвет размер вариант 옵션 색상 사이즈 カラー 色 サイズ
    颜色 顏色 尺码 尺寸 规格 款式""")
names_a_rating = _having("""
    rating ratings star stars score overall sterne bewertung note étoiles estrellas puntuación calificación valoración
    estrelas nota stelle voto valutazione sterren ocena puan оценка рейтинг 별점 평점 評価 星 评分 評分 星级""")
names_a_visit = _having("""
    trip travel traveller traveler visit stay room cabin seat reiseart reisetyp reise besuch aufenthalt zimmertyp voyage
    voyageur séjour visite viaje viajero visita estancia viaggio soggiorno viagem reis verblijf 旅行タイプ 出游类型""")
names_a_term = _having("term terms span phrase target begriff terme término termo термин")


def is_output(heading: str) -> bool:
    """Whether sayso added this column to a file."""
    return heading.startswith(_WRITTEN_BY_US) or heading == "needs_review"


def with_our_spelling(headings: list[str]) -> list[str]:
    """Databases change the case of headings. In a file of predictions, PREDICTED:FIT is still ours."""
    if not any(heading.lower().startswith(PREDICTED) and not heading.startswith(PREDICTED) for heading in headings):
        return headings

    def respelt(heading: str) -> str:
        prefix, colon, name = heading.partition(":")
        if not is_output(heading.lower()):
            return heading
        return prefix.lower() + colon + (name.lower() if prefix.lower() == "sayso" else name)

    return list(map(respelt, headings))


def exact_role(heading: str) -> ColumnRole | None:
    return _ROLES.get("".join(_words(heading))) if len(heading) <= _LONGEST_HEADING else None


@lru_cache(maxsize=1024)
def role_of(heading: str) -> ColumnRole | None:
    """The role of a heading or, failing that, of its main word: "Order date", "fecha de compra", "Kundennummer"."""
    words = _words(heading) if len(heading) <= _LONGEST_HEADING else []
    if not 1 <= len(words) <= 4:
        return None
    if role := exact_role(heading):
        return role
    first, last = _ROLES.get(words[0]), _ROLES.get(words[-1]) or _role_of_ending(words[-1])
    if words[-1] in ("name", "text") and first in (ColumnRole.LABEL, ColumnRole.TOPIC, ColumnRole.CATEGORY):
        return first
    if last in (ColumnRole.TOPIC, ColumnRole.CATEGORY) and _is_about_a_detail(words[0]):
        return ColumnRole.DETAIL
    return last or first


def heading_in_words(heading: str) -> str:
    """reviewDate and review_date, as "review date"."""
    return " ".join(_words(heading))


def _words(heading: str) -> list[str]:
    return _LETTERS.findall(text_key(_CAMEL_HUMP.sub(" ", heading)))


def _role_of_ending(word: str) -> ColumnRole | None:
    return next((_ROLES[word[at:]] for at in range(len(word)) if word[at:] in _ENDINGS), None)


def _is_about_a_detail(word: str) -> bool:
    """The "product" of "product category" and of "Produktkategorie"."""
    beginnings = [word, *(known for known in _ENDINGS if word.startswith(known))]
    return any(_ROLES.get(beginning) is ColumnRole.DETAIL for beginning in beginnings)
