import pytest

from sayso.batch import lines
from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH


@pytest.fixture
def read(tmp_path):
    def rows(content, encoding=None):
        (tmp_path / "lines").write_bytes(content)
        with (tmp_path / "lines").open("rb") as file:
            batches = list(lines.line_batches(file.fileno(), encoding))
        return [row for batch in batches for row in enumerate(batch.texts, batch.first_row)]

    return rows


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
@pytest.mark.parametrize("written, given", [("utf-8", None), ("utf-8-sig", "UTF8"), ("utf-16", "utf-16")])
def test_every_line_is_a_text_however_the_bytes_arrive(read, monkeypatch, size, end, written, given):
    monkeypatch.setattr(lines, "_READ_SIZE", size)
    content = f'a, "b"\r\n\n 좋아요\u2028😀\rlast{end}'.encode(written)
    assert read(content, given) == list(enumerate(['a, "b"', "", " 좋아요\u2028😀", "last"]))


def test_no_input_is_no_text(read):
    assert read(b"") == []


@pytest.mark.parametrize(
    "content, encoding, said",
    [
        (b"fine\ncaf\xe9\n", None, "Line 2 .* encoding="),
        (b"fine\n" + b"x" * (MAX_TEXT_LENGTH + 1), None, "row 2: .* 1,000,000"),
        (b"fine", "klingon", "no encoding"),
        (b"fine", "base64", "no encoding"),
    ],
    ids=["bytes", "length", "unknown", "not-text"],
)
def test_bad_input_is_named(read, content, encoding, said):
    with pytest.raises(SaysoError, match=said):
        read(content, encoding)
