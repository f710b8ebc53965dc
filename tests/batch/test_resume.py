import os
import shutil
import signal
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import filelock
import pytest

import sayso
from sayso.batch import batches
from sayso.batch.partial import can_resume, partial_folder
from sayso.datasets.reader import read_texts
from sayso.errors import SaysoError
from sayso.tables.options import ReadOptions
from tests.batch import running
from tests.batch.running import predict_file
from tests.forking import start_command


@pytest.fixture(scope="module")
def many(texts_file):
    return texts_file(100)


@pytest.fixture(scope="module")
def uninterrupted(review_model, many):
    predict_file(review_model, many, many.with_name("whole.csv"))
    return many.with_name("whole.csv").read_bytes()


@pytest.fixture
def few(texts_file, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 4)
    return texts_file(10)


def interrupt(model, source, out, **flags):
    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        predict_file(model, source, out, progress=stop, **flags)


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_to_the_same_bytes(review_model, many, uninterrupted, tmp_path, wait_for, signal_number):
    out, errors, notices = tmp_path / "p.csv", many.with_name(f"errors-{signal_number}"), []
    arguments, streams = ["predict", review_model, many, "--out", out], [os.devnull, os.devnull, errors]
    process = start_command(arguments, streams, [running.small_batches, running.hang_at_the_third_batch])
    try:
        wait_for(lambda: can_resume(out))
    finally:
        os.kill(process.pid, signal_number)
    assert process.wait(180) != 0
    assert "Traceback" not in errors.read_text()
    assert not out.exists()

    with (partial_folder(out) / "rows").open("ab") as file:
        file.write(b'17,"a row that was torn in ha')
    predict_file(review_model, many, out, resume=True, notify=notices.append)
    assert "Resuming after" in notices[0]
    assert out.read_bytes() == uninterrupted
    assert list(tmp_path.iterdir()) == [out]


def test_a_full_disk_is_reported_and_the_run_resumes(review_model, many, uninterrupted, tmp_path, cli):
    out, full_disk = tmp_path / "p.csv", partial(running.limit_file_size, len(uninterrupted) // 3)
    failed = cli("predict", review_model, many, "--out", out, status=2, prepare=[running.small_batches, full_disk])
    assert f"Could not write {out}" in failed.stderr
    assert "--resume" in failed.stderr
    assert not out.exists()
    assert "Resuming after" in cli("predict", review_model, many, "--out", out, "--resume").stderr
    assert out.read_bytes() == uninterrupted


@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx"])
def test_resuming_labels_only_the_rest(review_model, few, tmp_path, suffix):
    out, steps = tmp_path / f"p{suffix}", []
    interrupt(review_model, few, out)
    interrupt(review_model, few, out, resume=True)
    predict_file(review_model, few, out, resume=True, progress=steps.append)
    predict_file(review_model, few, tmp_path / f"whole{suffix}")
    assert len(steps) == 1
    cells = [[(row.text, row.columns) for row in read_texts(path)] for path in (out, tmp_path / f"whole{suffix}")]
    assert cells[0] == cells[1]


def test_another_input_model_or_flag_is_refused_and_the_work_is_kept(review_model, sample, few, tmp_path):
    out, edited = tmp_path / "p.jsonl", tmp_path / "edited.csv"
    edited.write_bytes(few.read_bytes().replace(b" 9.", b" 8."))
    sayso.train(sample, preset="fast", seed=1).save(tmp_path / "other")
    interrupt(review_model, few, out)
    same = {"model": review_model, "source": few, "out": out, "resume": True}
    for change, said in [
        ({"source": edited}, "different input"),
        ({"source": edited, "force": True}, "different input"),
        ({"model": tmp_path / "other"}, "different model"),
        ({"scores": True}, "scores"),
        ({"review_below": 0.5}, "review below"),
        ({"options": ReadOptions(text_column="id")}, "reading options"),
        ({"resume": False}, "4 rows of an unfinished run"),
    ]:
        with pytest.raises(SaysoError, match=said):
            predict_file(**{**same, **change})

    steps = []
    moved = shutil.copytree(review_model, tmp_path / "moved"), shutil.copy(few, tmp_path / "moved.csv")
    predict_file(*moved, out, resume=True, progress=steps.append)
    assert [step.done for step in steps] == [0.8, 1]


def test_force_starts_again(review_model, few, tmp_path):
    interrupt(review_model, few, tmp_path / "p.jsonl")
    predict_file(review_model, few, tmp_path / "p.jsonl", scores=True, force=True)
    assert (tmp_path / "p.jsonl").read_bytes().count(b'"scores"') == 10


@pytest.mark.parametrize("name, content", [("rows", b"{"), ("checkpoint.json", b"\xff"), ("checkpoint.json", b"[]")])
def test_damaged_work_is_done_again(review_model, few, tmp_path, name, content):
    out = tmp_path / "p.jsonl"
    interrupt(review_model, few, out)
    (partial_folder(out) / name).write_bytes(content)
    predict_file(review_model, few, out, resume=True)
    predict_file(review_model, few, tmp_path / "whole.jsonl")
    assert out.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_two_runs_cannot_write_one_output(review_model, few, tmp_path):
    def second_run(progress):
        with pytest.raises(SaysoError, match="Another run"):
            predict_file(review_model, few, tmp_path / "p.jsonl", force=True)

    predict_file(review_model, few, tmp_path / "p.jsonl", progress=second_run)
    assert len((tmp_path / "p.jsonl").read_bytes().splitlines()) == 10


def test_a_file_that_appears_during_the_run_is_not_replaced(review_model, few, tmp_path):
    out = tmp_path / "p.csv"
    with pytest.raises(SaysoError, match="exists already"):
        predict_file(review_model, few, out, progress=lambda progress: out.write_text("precious"))
    assert out.read_text() == "precious"
    assert predict_file(review_model, few, out, resume=True, force=True, progress=pytest.fail) == 10


def test_no_folder_is_left_where_a_held_lock_cannot_be_deleted(review_model, few, tmp_path, monkeypatch):
    """As on Windows, where filelock deletes its file after closing it."""
    delete = os.unlink

    def unless_locked(path, **where):
        if Path(path).name == "lock":
            raise PermissionError(13, "The file is being used by another process")
        delete(path, **where)

    @contextmanager
    def lock(path, blocking):
        path.touch()
        yield
        delete(path)

    monkeypatch.setattr(os, "unlink", unless_locked)
    monkeypatch.setattr(filelock, "FileLock", lock)
    predict_file(review_model, few, tmp_path / "p.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["p.csv"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_predictions_are_kept_if_the_output_is_open_in_excel(review_model, few, tmp_path, monkeypatch, suffix):
    def replace(draft, target, replace=Path.replace):
        if target == out:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    out = tmp_path / f"p{suffix}"
    out.write_text("old")
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(SaysoError, match=r"open in Excel.*p \(2\)"):
        predict_file(review_model, few, out, force=True)
    assert out.read_text() == "old"
    assert len(list(read_texts(out.with_stem("p (2)")))) == 10
