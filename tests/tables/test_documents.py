import io
import re
import sys
import zipfile
from importlib.util import find_spec

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader

from sayso.errors import SaysoError
from sayso.tables import documents, ocr
from sayso.tables.documents import PageKind, read_document
from tests.documents import pdf, picture, saved, word

TEXT = "the parcel is late"
needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")


def pages(data, **options):
    return [(page.kind, page.text) for page in read_document(data, "file", **options).pages]


def refusal(data, **options):
    with pytest.raises(SaysoError) as caught:
        read_document(data, "file", **options)
    assert "file" in caught.value.message
    return caught.value.code


def test_a_pdf_is_read_by_page_with_its_wrapped_lines_joined():
    data = pdf("Dear café,\nThe parcel that I ordered is ter-\nribly late and\nnobody answers.", "", "Yours")
    assert pages(data) == [
        (PageKind.PDF, "Dear café,\nThe parcel that I ordered is terribly late and nobody answers."),
        (PageKind.PDF, ""),
        (PageKind.PDF, "Yours"),
    ]
    assert read_document(data, "file").text.endswith("answers.\n\nYours")


def test_the_answers_in_a_pdf_form_are_read():
    def form(canvas):
        canvas.drawString(72, 720, "Your complaint:")
        canvas.acroForm.textfield(name="complaint", value=TEXT, x=72, y=650, width=300)

    assert TEXT in read_document(pdf(form), "file").text


def test_a_word_document_is_read_with_its_tables_boxes_and_tracked_changes():
    document = docx.Document()
    document.add_paragraph("첫째\tline")
    document.add_table(1, 1).cell(0, 0).text = "in a table"
    box = "<w:txbxContent><w:p><w:r><w:t>in a box</w:t></w:r></w:p></w:txbxContent>"
    document.element.body.append(
        parse_xml(
            f'<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
            f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
            "</mc:AlternateContent></w:r><w:del><w:r><w:delText>deleted</w:delText></w:r></w:del><!-- a comment -->"
            "<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:ins><w:r><w:t>inserted</w:t></w:r></w:ins></w:p>"
        )
    )
    assert pages(saved(document)) == [(PageKind.WORD, "첫째 line\nin a table\nin a box\ninserted")]


def test_hidden_text_and_furigana_are_left_out_and_a_positioned_tab_parts_words():
    document = docx.Document()
    document.styles.add_style("Note", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Guidance", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    paragraph = document.add_paragraph("fill this in", "Guidance")
    paragraph.add_run("shown").font.hidden = False
    paragraph = document.add_paragraph()
    paragraph.add_run("hidden").font.hidden = True
    paragraph.add_run("a note", "Note")
    ruby = "<w:rt><w:r><w:t>はいそう</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>配送</w:t></w:r></w:rubyBase>"
    run = f"<w:r {nsdecls('w')}><w:ruby>{ruby}</w:ruby><w:ptab/><w:t>late</w:t></w:r>"
    paragraph._p.append(parse_xml(run))
    assert pages(saved(document)) == [(PageKind.WORD, "shown\n配送 late")]


def test_strict_open_xml_is_read():
    with zipfile.ZipFile(io.BytesIO(word(TEXT))) as usual, zipfile.ZipFile(file := io.BytesIO(), "w") as strict:
        for part in usual.namelist():
            old = rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006"
            strict.writestr(part, re.sub(old, rb"purl.oclc.org/ooxml/\1", usual.read(part)))
    assert pages(file.getvalue()) == [(PageKind.WORD, TEXT)]


@pytest.mark.parametrize("before", [b"\xef\xbb\xbf", b"\r\n", b"Content-Type: application/pdf\n\n", bytes(1024)])
def test_a_pdf_may_have_bytes_before_its_signature(before):
    assert documents.is_document(before + pdf(TEXT))
    assert pages(before + pdf(TEXT)) == [(PageKind.PDF, TEXT)]
    assert not documents.is_document(before + b"My invoice shows only %PDF-1.7 and odd signs.")


def stamped_scan(canvas):
    canvas.drawImage(ImageReader(picture(TEXT)), 0, 300, 595, 500)
    canvas.drawString(72, 72, "Scanned")


@needs_ocr
def test_a_scanned_page_is_read_though_the_scanner_stamped_it(monkeypatch):
    monkeypatch.setattr(ocr, "LONGEST_SIDE", 1000)
    assert pages(pdf("Cover", stamped_scan)) == [(PageKind.PDF, "Cover"), (PageKind.SCANNED_PDF, f"{TEXT}\nScanned")]


@needs_ocr
def test_pictures_are_read_transparent_turned_or_several_in_a_file():
    turned = Image.Exif()
    turned[0x0112] = 6
    deep = picture(TEXT, "L").convert("I").point(lambda shade: shade * 200 + 5000).convert("I;16")
    assert pages(saved(picture(TEXT, "RGBA", (0, 0, 0, 0)), "PNG")) == [(PageKind.IMAGE, TEXT)]
    assert pages(saved(picture(TEXT).rotate(90, expand=True), "JPEG", exif=turned)) == [(PageKind.IMAGE, TEXT)]
    two = saved(deep, "TIFF", save_all=True, append_images=[picture("")])
    assert pages(two) == [(PageKind.IMAGE, TEXT), (PageKind.IMAGE, "")]


def test_without_the_extra_pictures_and_scans_name_it(monkeypatch):
    photograph, scan = saved(picture(TEXT), "PNG"), pdf("Cover", stamped_scan)
    for name in ("rapidocr", "PIL", "PIL.Image"):
        monkeypatch.setitem(sys.modules, name, None)
    assert refusal(photograph) == refusal(scan, always_ocr=True) == "needs-ocr"
    with pytest.raises(SaysoError, match=r"Page 2 of file .* `ocr` extra .*rapidocr"):
        read_document(scan, "file")


def test_what_cannot_be_read_is_refused_with_its_cause():
    assert refusal(pdf(TEXT, encrypt="secret")) == "locked-document"
    assert refusal(b"%PDF-1.7") == refusal(word(TEXT)[:-50]) == "damaged-document"
    assert refusal(b"\xd0\xcf\x11\xe0" + bytes(600)) == refusal(b"plain words") == "unsupported-document"


def test_limits_are_checked_before_the_work(monkeypatch):
    assert refusal(pdf("a", "b", "c"), max_pages=2) == "too-many-pages"
    with zipfile.ZipFile(packed := io.BytesIO(word(TEXT)), "a") as archive:
        archive.writestr("word/large.xml", "")
        archive.getinfo("word/large.xml").file_size = 2**30
    assert refusal(packed.getvalue()) == refusal(b"%PDF-" + bytes(documents.MAX_BYTES)) == "document-too-large"
    monkeypatch.setattr(documents, "MAX_TEXT_LENGTH", 10)
    assert refusal(pdf(TEXT)) == refusal(word(TEXT)) == "document-too-large"


@needs_ocr
def test_a_picture_is_refused_if_it_is_cut_off_or_has_too_many_pixels(monkeypatch):
    data = saved(picture(TEXT), "PNG")
    assert refusal(data[: len(data) // 2]) == "damaged-document"
    monkeypatch.setattr(documents, "MAX_PIXELS", 1000)
    assert refusal(data) == "document-too-large"


@pytest.mark.parametrize("whole", [pdf(TEXT), word(TEXT)], ids=["pdf", "word"])
@settings(max_examples=40)
@given(place=st.floats(0, 1), cut=st.integers(0, 40), inserted=st.binary(max_size=4))
def test_a_damaged_file_gives_text_or_a_message(whole, place, cut, inserted):
    start = int(place * len(whole))
    damaged = whole[:start] + inserted + whole[start + cut :]
    try:
        assert len(read_document(damaged, "file").text) <= len(TEXT)
    except SaysoError as error:
        assert damaged != whole
        assert error.code in ("damaged-document", "unsupported-document", "needs-ocr")
