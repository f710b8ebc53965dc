import pytest

from sayso.tables.table import open_table


@pytest.fixture
def read(tmp_path):
    def cells(content, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        with open_table(tmp_path / name) as table:
            return [list(table.header), *(row.cells for row in table.rows)]

    return cells


ROWS = [["1", "Too tight, sadly, for me.", "2"], ["2", "It costs 1,000 too much; no.", "1"], ["3", "Very soft.", "5"]]


@pytest.mark.parametrize("name", ["data.csv", "data.txt", "data.psv"])
@pytest.mark.parametrize("header", [[["id", "text", "stars"]], []])
def test_pipes_part_columns(read, name, header):
    assert read("".join("|".join(row) + "\n" for row in header + ROWS), name)[1:] == ROWS


@pytest.mark.parametrize(
    "content, last",
    [
        ("text,labels\nIt never came.,late|lost\nToo dear.,price|value\n", ["Too dear.", "price|value"]),
        ("COMMENT|SPAM,Buy it now, today.\nCOMMENT|SPAM,Win a prize.\n", ["COMMENT|SPAM", "Win a prize."]),
        ("text\nShoes|too tight\nCoat|very soft\n", ["Coat|very soft"]),
        ("The shoes are too tight for me.\nThe coat is soft|but thin.\n", ["The coat is soft|but thin."]),
    ],
)
def test_pipes_in_labels_or_texts_stay(read, content, last):
    assert read(content)[-1] == last


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("end", ["\x1a", "\r\n\x1a", "\r\n\x1a\r\n"])
def test_a_closing_ctrl_z_is_no_data(read, end, encoding):
    text = "The café is très bon and its crème brûlée is the best in town. We will be back next week for more."
    rows = [["text", "stars"], [text, "5"]]
    assert read("\r\n".join(map(",".join, rows)) + end, encoding=encoding) == rows
    assert read(f'{{"text": "{text}", "stars": 5}}' + end, "data.jsonl", encoding) == rows
