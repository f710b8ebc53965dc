import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from statistics import mean

import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from sayso.model.folder import FORMAT_VERSION

STORED = Path(__file__).parent.parent / "compat" / "format-1" / "encoder-model"
TEXTS = ["Lovely fit, but it cost a fortune.", ""]


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "moved to é"))


def edit_manifest(folder, change):
    manifest = json.loads((folder / "model.json").read_text())
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))


def replace_with_checksum(folder, name, content):
    (folder / name).write_bytes(content)
    edit_manifest(folder, lambda manifest: manifest["files"].update({name: hashlib.sha256(content).hexdigest()}))


def test_a_moved_and_saved_model_answers_the_same(folder, tmp_path):
    sayso.load(folder).save(tmp_path / "again")
    assert sayso.load(tmp_path / "again").predict(TEXTS, scores=True) == sayso.load(STORED).predict(TEXTS, scores=True)


@pytest.mark.parametrize("name", sorted({path.name for path in STORED.iterdir()} - {"report.html"}))
def test_a_cut_off_or_missing_file_is_refused(folder, name):
    os.truncate(folder / name, (folder / name).stat().st_size // 2)
    with pytest.raises(sayso.SaysoError, match="damaged"):
        sayso.load(folder)
    (folder / name).unlink()
    with pytest.raises(sayso.SaysoError, match=name):
        sayso.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, lambda manifest: manifest.update(format=FORMAT_VERSION + 1))
    with pytest.raises(sayso.SaysoError, match="Upgrade sayso"):
        sayso.load(folder)


def test_a_manifest_cannot_name_a_file_outside_its_folder(folder):
    (folder.parent / "outside").write_bytes(b"")
    edit_manifest(folder, lambda manifest: manifest["files"].update({"../outside": hashlib.sha256().hexdigest()}))
    with pytest.raises(sayso.SaysoError, match="is missing"):
        sayso.load(folder)


def test_a_graph_cannot_take_weights_from_another_file(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    graph = onnx.load(folder / "encoder-graph.onnx")
    onnx.save(graph, "graph.onnx", save_as_external_data=True, location="weights.bin")
    assert Path("weights.bin").stat().st_size
    replace_with_checksum(folder, "encoder-graph.onnx", Path("graph.onnx").read_bytes())
    with pytest.raises(sayso.SaysoError, match="damaged"):
        sayso.load(folder)


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        if len(path) < 2:
            yield from places(child, (*path, key))


def opens(folder):
    """False if it is refused. If it opens, it must work."""
    try:
        model = sayso.load(folder)
    except sayso.SaysoError:
        return False
    with suppress(sayso.SaysoError):
        model.evaluate(
            [{"text": TEXTS[0], "fit": "2", "price": "-2"}, {"text": "Too small.", "fit": "-1", "price": ""}]
        )
    predictions = model.predict(TEXTS, scores=True)
    json.dumps([prediction.to_dict() for prediction in predictions], allow_nan=False)
    assert all(0 <= answer.confidence <= 1 for answer in predictions[0].labels)
    return True


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_value_in_the_manifest_is_refused_or_works(folder):
    stored, opened = (folder / "model.json").read_text(), []

    @settings(max_examples=300)
    @given(
        st.sampled_from(list(places(json.loads(stored)))),
        st.sampled_from([None, True, -1, 0, 1e308, float("nan"), "", "x", [], [[]], ["x"], [0.5], {}, {"x": 1}]),
    )
    def change(place, value):
        manifest = json.loads(stored)
        reduce(getitem, place[:-1], manifest)[place[-1]] = value
        (folder / "model.json").write_text(json.dumps(manifest))
        opened.append(opens(folder))

    change()
    assert 0.1 < mean(opened) < 0.9


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_changed_bytes_with_a_matching_checksum_are_refused_or_work(folder):
    opened = []

    @settings(max_examples=150)
    @given(
        st.sampled_from(sorted(json.loads((folder / "model.json").read_text())["files"])),
        st.integers(0, 200) | st.integers(0, 10**6),
        st.binary(min_size=1, max_size=8),
    )
    def change(name, offset, noise):
        stored = (STORED / name).read_bytes()
        offset %= len(stored)
        replace_with_checksum(folder, name, stored[:offset] + noise + stored[offset + len(noise) :])
        try:
            opened.append(opens(folder))
        finally:
            replace_with_checksum(folder, name, stored)

    change()
    assert 0.1 < mean(opened) < 0.9


def test_saving_replaces_a_model_only_by_force_and_other_files_never(folder, review_model):
    other = sayso.load(review_model)
    with pytest.raises(sayso.SaysoError, match="replace it with force="):
        other.save(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(sayso.SaysoError, match=r"notes\.txt"):
        other.save(folder, force=True)
    assert sayso.load(folder).info["preset"] == "balanced"
    (folder / "notes.txt").unlink()
    other.save(folder, force=True)
    assert sayso.load(folder).info["preset"] == "fast"


def test_an_interrupted_save_leaves_the_old_model_and_nothing_else(folder, review_model, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sayso.load(review_model).save(folder, force=True)
    assert list(folder.parent.iterdir()) == [folder]
    assert sayso.load(folder).info["preset"] == "balanced"


def test_a_save_removes_what_a_killed_one_left(folder, review_model):
    save = f"sayso.load({str(review_model)!r}).save({str(folder)!r}, force=True)"
    killed = f"import os, sayso; os.fsync = lambda _: os._exit(9); {save}"
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    mine = folder.with_name(f".{folder.name}.old-notes")
    mine.mkdir()
    assert len(list(folder.parent.iterdir())) == 3
    sayso.load(review_model).save(folder, force=True)
    assert set(folder.parent.iterdir()) == {folder, mine}
