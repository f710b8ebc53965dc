import csv
import io
import json
import os
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.errors import SaysoError
from sayso.schema import MAX_TEXT_LENGTH, Task
from sayso.server.comprehend.files.manifests import read_manifest
from sayso.server.comprehend.files.plain_text import read_lines, read_whole
from sayso.server.comprehend.files.storage import FolderStorage, Location
from sayso.server.comprehend.files.training_csv import read_training_csv

ONE = {"source": "charged twice", "topic": 0, "topic-metadata": {"class-name": "billing"}}
TWO = {"source": "pay me back", "topic": [0, 4], "topic-metadata": {"class-map": {"0": "billing", "4": "outage"}}}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "file"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode())
        return path

    return save


@pytest.fixture
def folder(tmp_path):
    """A storage folder, beside a file that it must never reach."""
    (tmp_path / "private").write_text("private")
    for key in ["data/train.csv", "data/train.csv.old", "data/trains/a", "data/other", "data/.DS_Store"]:
        path = tmp_path / "s3" / "bucket" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(key)
    return FolderStorage(tmp_path / "s3")


def keys(folder, key):
    return [found.key for found in folder.find(Location("bucket", key))]


def test_an_address_is_a_prefix_unless_it_names_an_object(folder):
    assert keys(folder, "data/train.csv") == ["data/train.csv"]
    assert keys(folder, "data/train") == ["data/train.csv", "data/train.csv.old", "data/trains/a"]
    assert keys(folder, "") == keys(folder, "data/") == ["data/other", *keys(folder, "data/train")]


@pytest.mark.parametrize(
    "key", ["../../private", "data/../../../private", "..\\..\\private", "link", "up/private", "up/", "x" * 999]
)
def test_no_key_leaves_the_folder(folder, tmp_path, key):
    (tmp_path / "s3/bucket/link").symlink_to(tmp_path / "private")
    (tmp_path / "s3/bucket/up").symlink_to(tmp_path)
    with pytest.raises(SaysoError, match="NO_READ_ACCESS_TO_INPUT") as caught:
        folder.find(Location("bucket", key))
    assert str(tmp_path) not in str(caught.value)
    with pytest.raises(SaysoError, match="NO_WRITE_ACCESS_TO_OUTPUT"):
        folder.upload(tmp_path / "s3/bucket/data/other", Location("bucket", key))
    assert (tmp_path / "private").read_text() == "private"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["private", "s3"]


def test_a_key_that_looks_absolute_stays_in_its_bucket(folder, tmp_path):
    with pytest.raises(SaysoError, match="no object"):
        folder.find(Location.parse(f"s3://bucket/{tmp_path}/private"))


def test_a_listing_follows_no_link_out_and_reads_only_plain_files(folder, tmp_path):
    before = keys(folder, "data/")
    (tmp_path / "s3/bucket/data/up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "s3/bucket/data/pipe")
    assert keys(folder, "data/") == before
    (tmp_path / "s3/bucket/data/link").symlink_to(tmp_path / "private")
    with pytest.raises(SaysoError, match="outside"):
        keys(folder, "data/")


def test_only_lf_cr_and_crlf_end_a_document(saved):
    path = saved("\ufeffa\r\nb\u2028c\x0cd\r\re\n".encode())
    assert list(read_lines(path, "in")) == ["a", "b\u2028c\x0cd", "", "e"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fine\ncafé".encode("latin-1"), "line 2 is not plain text"),
        ("text".encode("utf-16-le"), "line 1 is not plain text"),
        (b"%PDF-1.4", "line 1 is not plain text"),
        (b"fine\n" + b"x" * (MAX_TEXT_LENGTH + 1), "line 2 is longer"),
    ],
    ids=["latin-1", "utf-16", "pdf", "long"],
)
def test_what_is_not_a_document_is_refused(saved, content, message):
    with pytest.raises(SaysoError, match=message):
        list(read_lines(saved(content), "in"))
    with pytest.raises(SaysoError, match=message[7:]):
        read_whole(io.BytesIO(content), "in")


def training_rows(path, task=Task.MULTI_LABEL):
    examples = read_training_csv(path, task, "|", "t")
    return [(sorted(label for _, label in example.labels), example.text) for example in examples]


@pytest.mark.parametrize(
    "content",
    [
        'a|b,"one, two"\nNA,three',
        '\ufeffa|b,"one, two"\r\n\ufeffNA,three\r\n',
        "a|b,one, two\rNA,three\r",
        'Label,Text\n a | b ,"one, two",\n,,\n\nNA,three,\n',
    ],
    ids=["clean", "joined", "unquoted", "spreadsheet"],
)
def test_a_training_file_however_it_was_saved(saved, content):
    assert training_rows(saved(content.encode())) == [(["a", "b"], "one, two"), (["NA"], "three")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,"two\nlines"\n\nb;text', "line 4 has no text"),
        (b'a,"two\nlines"\n,text', "line 3 has no label"),
        (b'a,"two\nlines"\nb,"open\nc,text', "line 3 has a quote"),
        (b"text,label\none,a", "line 1 is a header that shows other columns"),
        (b"label,text,stars\na,one,5", "line 1 is a header that shows other columns"),
        (b"a,text\nb\0,text", "line 2 is not plain text"),
    ],
)
def test_a_bad_training_row_is_named_by_its_line(saved, content, message):
    with pytest.raises(SaysoError, match=f"t, {message}"):
        training_rows(saved(content))


cells = st.text('a,"| \n\u2028é', max_size=8).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), max_size=4))
def test_whatever_a_csv_writer_wrote_is_read_back(saved, rows):
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    found = training_rows(saved(written.getvalue().encode()), Task.MULTI_CLASS)
    assert found == [([label.strip()], text) for label, text in rows]


@given(st.binary() | st.text('a,"|\r\n\0').map(str.encode))
def test_any_training_file_gives_usable_examples_or_a_message(saved, content):
    path = saved(b"first,row\n" + content)
    try:
        rows = training_rows(path)
    except SaysoError as error:
        assert not error.message.startswith("t, line 1 "), "the first row is sound"
    else:
        assert rows[0] == (["first"], "row")
        assert all(labels and all(labels) and text.strip().encode() for labels, text in rows)


def test_a_manifest_gives_the_names_of_its_labels(saved):
    both = {**ONE, "tone": 1, "tone-metadata": {"class-name": "angry"}}
    examples = read_manifest(saved([ONE, TWO, both, {**TWO, "topic": []}]), Task.MULTI_LABEL, ["topic", "tone"], "m")
    assert [(example.line, example.text, sorted(label for _, label in example.labels)) for example in examples] == [
        (1, "charged twice", ["billing"]),
        (2, "pay me back", ["billing", "outage"]),
        (3, "charged twice", ["angry", "billing"]),
        (4, "pay me back", []),
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "not a JSON object"),
        ({"source-ref": "s3://bucket/key"}, "no text"),
        ({"source": "a"}, "none of the attributes"),
        ({"source": "a", "topic": 0}, "class-name"),
        ({**TWO, "topic": [7]}, "class-map"),
        (TWO, "MULTI_LABEL"),
        ({**ONE, "source": "\ud800"}, "not plain text"),
    ],
)
def test_a_bad_manifest_row_is_named(saved, record, message):
    with pytest.raises(SaysoError, match=f"m, line 2 .*{message}"):
        list(read_manifest(saved([ONE, record]), Task.MULTI_CLASS, ["topic"], "m"))


json_values = st.recursive(
    st.none() | st.integers(0, 4) | st.floats() | st.text(st.characters(), max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["class-name", "class-map", "0"]), inner)
    ),
    max_leaves=5,
)
changed_rows = st.builds(
    lambda row, key, value: [{**row, key: value}], st.sampled_from([ONE, TWO]), st.sampled_from(list(ONE)), json_values
)


@given(changed_rows | st.binary(), st.sampled_from([Task.MULTI_CLASS, Task.MULTI_LABEL]))
def test_any_manifest_gives_usable_examples_or_a_message(saved, content, task):
    content = f"{json.dumps(ONE)}\n".encode() + content if isinstance(content, bytes) else [ONE, *content]
    examples = read_manifest(saved(content), task, ["topic"], "m")
    assert next(examples).text == ONE["source"]
    with suppress(SaysoError):
        for example in examples:
            assert example.text.strip().encode()
            assert all(label.strip().encode() for _, label in example.labels)
            assert task is Task.MULTI_LABEL or len(example.labels) == 1
