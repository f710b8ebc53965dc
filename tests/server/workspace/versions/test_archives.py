"""A damaged or hostile archive is refused, and writes nothing."""

import io
import stat
import zipfile

import pytest
from django.conf import settings
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from sayso import SaysoError
from sayso.server import limits
from sayso.server.workspace.rows import terms
from sayso.server.workspace.versions import archives


@pytest.fixture(scope="module")
def members(review_model):
    return {path.name: path.read_bytes() for path in review_model.iterdir()}


def _zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file


def _refused(project, file, message=None):
    before = {*settings.HOME.glob("*/*"), *settings.HOME.iterdir()}
    with pytest.raises(SaysoError, match=message) as refusal:
        archives.import_archive(project, file)
    assert str(settings.HOME) not in str(refusal.value)
    assert {*settings.HOME.glob("*/*"), *settings.HOME.iterdir()} == before
    assert not project.versions.exists()


def test_a_folder_zipped_on_a_mac_is_imported(project, members):
    zipped = {"model/": b"", "model/.DS_Store": b"", "__MACOSX/model/._model.json": b""}
    version = archives.import_archive(project, _zipped(zipped | {f"model/{name}": members[name] for name in members}))
    assert (version.status, version.imported, project.schema) == ("trained", True, version.schema)


@pytest.mark.parametrize(
    "name", ["../up", "../../up", "/root", "a/b/c", "..\\up", "C:up", ".hidden", "MODEL.JSON", "x/y"]
)
def test_members_that_lead_elsewhere(project, members, name):
    _refused(project, _zipped({**members, name: b"x"}), "one folder of plain files")


def test_a_link(project, members, review_model):
    link = zipfile.ZipInfo("model.json")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    _refused(project, _zipped({link: str(review_model / "model.json")}), "plain files")


def test_bombs(project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 2**20)
    _refused(project, _zipped({"model.json": bytes(2**21)}), "unpacks to more")
    _refused(project, _zipped({str(n): b"" for n in range(101)}), "more than 100")


def test_missing_and_changed_files(project, members):
    weights = max(members, key=lambda name: len(members[name]) * (name not in ("model.json", "report.html")))
    _refused(project, _zipped({**members, weights: members[weights][:-1]}), "damaged")
    _refused(project, _zipped({"notes.txt": b"hello"}), "not a model")
    _refused(project, _zipped({}), "not a model")


def test_a_model_of_another_task(project, members):
    terms.set_task(project, "multi-class")
    _refused(project, _zipped(members), "That model is review")


@hypothesis_settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_damage_gives_a_message(project, data):
    content = bytearray(
        _zipped({zipfile.ZipInfo("model.json"): b'{"format": 1}', zipfile.ZipInfo("b"): b"b"}).getvalue()
    )
    for _ in range(3):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    _refused(project, io.BytesIO(content[: data.draw(st.none() | st.integers(0, len(content)))]))
