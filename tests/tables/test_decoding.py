import pytest

from sayso.errors import SaysoError
from sayso.tables import decoding
from sayso.tables.options import ReadOptions
from tests.datasets.tables import TEXTS, cells_of, save_csv

WRITTEN_IN = {
    "cp1251": ["Молния сломалась через неделю", "Очень мягкая ткань и красивый цвет", "Рукава слишком узкие"],
    "koi8-r": ["Молния сломалась через неделю", "Очень мягкая ткань и красивый цвет", "Рукава слишком узкие"],
    "cp1250": ["Zamek zepsuł się po tygodniu", "Śliczny kolor i miękki materiał", "Rękawy są zbyt wąskie"],
    "cp1253": ["Το φερμουάρ χάλασε σε μία εβδομάδα", "Πολύ απαλό ύφασμα και ωραίο χρώμα", "Τα μανίκια είναι στενά"],
    "cp1254": ["Fermuarı bir haftada kırıldı", "Kumaşı çok yumuşak, rengi güzel", "Kolları dar olduğu için iade ettim"],
    "cp1255": ["הרוכסן נשבר אחרי שבוע", "הבד רך מאוד והצבע יפה", "השרוולים צרים מדי בשבילי"],
    "cp1252": ["Der Reißverschluss ist kaputt", "Schöne Farbe für 20 €", "Die Ärmel sind zu eng"],
    "cp949": ["일주일 만에 지퍼가 고장났어요", "색이 예쁘고 아주 부드러워요", "소매가 너무 좁아요"],
    "cp932": ["一週間でファスナーが壊れました", "色がきれいで柔らかいです", "袖がきつすぎます"],
    "gbk": ["拉链用了一个星期就坏了", "颜色很好看，面料也很软", "袖子太紧了，穿着不舒服"],
    "big5": ["拉鍊用了一個星期就壞了", "顏色很好看，布料也很軟", "袖子太緊了，穿著不舒服"],
    "utf-16": TEXTS,
    "utf-16-le": TEXTS,
    "utf-8-sig": ["Très joli 😀", *TEXTS],
}


def rows_of(texts):
    return [["text", "label"], *([text, "a"] for text in texts)]


@pytest.mark.parametrize("encoding", WRITTEN_IN)
def test_the_encoding_is_detected(tmp_path, encoding):
    rows = rows_of(WRITTEN_IN[encoding])
    assert cells_of(save_csv(tmp_path / "data.csv", rows, encoding=encoding)) == rows


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("text", ["I paid £20 for it", "The jalapeño print is fun"])
def test_one_letter_beyond_ascii_is_read_however_late_it_comes(tmp_path, monkeypatch, encoding, text):
    monkeypatch.setattr(decoding, "_SAMPLE_BYTES", 1_000)
    rows = rows_of([*TEXTS * 40, text])
    assert cells_of(save_csv(tmp_path / "data.csv", rows, encoding=encoding)) == rows


@pytest.mark.parametrize("size", range(500, 504))
def test_a_sample_that_ends_inside_a_letter_misleads_nobody(tmp_path, monkeypatch, size):
    monkeypatch.setattr(decoding, "_SAMPLE_BYTES", size)
    for encoding in ("utf-8", "gbk"):
        rows = rows_of(WRITTEN_IN["gbk"] * 20)
        assert cells_of(save_csv(tmp_path / "data.csv", rows, encoding=encoding)) == rows


def test_a_named_encoding_wins_and_is_decoded_strictly(tmp_path):
    path = save_csv(tmp_path / "data.csv", rows_of([*TEXTS, "Größe"]), encoding="cp850")
    assert cells_of(path, ReadOptions(encoding="cp850"))[-1][0] == "Größe"
    with pytest.raises(SaysoError, match="line 8: this is not utf-8"):
        cells_of(path, ReadOptions(encoding="utf-8"))
    with pytest.raises(SaysoError, match="no encoding called base64"):
        cells_of(path, ReadOptions(encoding="base64"))
