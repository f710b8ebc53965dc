import json
import os
import subprocess
import sys

import pytest

import sayso

TEXT = "The fit is perfect, but it cost a fortune."


def command(model, *args):
    return [sys.executable, "-m", "sayso", "predict", model, *args]


def test_texts_on_the_command_line_need_no_heavy_import(cli, review_model):
    flags = ["--text", TEXT, "--text", "", "--scores", "--review-below", "0.9"]
    result = cli("predict", review_model, *flags, fresh=True, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    expected = sayso.load(review_model).predict([TEXT, ""], scores=True, review_below=0.9)
    assert [json.loads(line) for line in result.stdout.splitlines()] == [one.to_dict() for one in expected]
    imported = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "sklearn", "django", "ray", "pandas", "openpyxl", "xlsxwriter", "rich", "filelock"}


def test_each_line_is_answered_before_the_next_is_sent_and_a_warning_comes_once(review_model):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    texts = ["배송이 너무 늦었어요", "", "옷이 너무 작아요"]
    with subprocess.Popen(command(review_model, "-"), encoding="utf-8", **pipes) as process:
        for row, text in enumerate(texts):
            print(text, file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert (answer["row"], answer["text"]) == (row, text)
        rest, errors = process.communicate()
    [warning] = sayso.load(review_model).warnings(texts[:1])
    assert (rest, errors.count("\n"), process.returncode) == ("", 1, 0)
    assert warning in errors


def test_lines_can_go_to_a_spreadsheet(cli, review_model, tmp_path):
    result = cli("predict", review_model, "-", "--out", tmp_path / "p.csv", input=f"{TEXT}\n=1+1\n")
    assert not result.stdout and "gained an apostrophe" in result.stderr
    assert result.stderr.endswith(f"Wrote 2 rows to {tmp_path / 'p.csv'}.\n")
    header, _, last = (tmp_path / "p.csv").read_text(encoding="utf-8-sig").splitlines()
    assert header.startswith("text,predicted:fit,confidence:fit,evidence:fit,")
    assert last.startswith("'=1+1,")


def test_a_closed_pipe_ends_the_run_quietly(review_model, sample):
    with subprocess.Popen(command(review_model, sample), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_standard_output_is_an_error(review_model):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run(command(review_model, "--text", TEXT), stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        2,
        "Error: Could not write the predictions: No space left on device.\n",
    )


@pytest.mark.parametrize(
    "args, said",
    [
        ([], "Give either"),
        (["in.csv", "--text", TEXT], "Give either"),
        ([TEXT], "use --text"),
        (["--text", TEXT, "--review-below", "80"], "from 0 to 1"),
        (["--text", TEXT, "--resume"], "needs --out"),
        (["-", "--resume", "--out", "p.csv"], "needs a file"),
        (["-", "--ray", "local"], "needs a file"),
    ],
)
def test_mistakes_say_what_to_do(cli, review_model, tmp_path, args, said):
    assert said in cli("predict", review_model, *args, status=2, cwd=tmp_path, input="").stderr
    assert not list(tmp_path.iterdir())
