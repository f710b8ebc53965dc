import shutil

import pytest
from typer.testing import CliRunner

from sayso.cli.demo import demo
from sayso.cli.main import app
from sayso.errors import SaysoError


def test_the_demo_replaces_its_own_model_and_no_other(review_model, tmp_path):
    demo(tmp_path)
    demo(tmp_path)
    shutil.rmtree(tmp_path / "model")
    shutil.copytree(review_model, tmp_path / "model")
    mine = tmp_path / "model" / "model.json"
    mine.write_bytes(before := mine.read_bytes() + b"\n")  # both may have been trained in the same second
    with pytest.raises(SaysoError, match="may be yours"):
        demo(tmp_path)
    assert mine.read_bytes() == before


def test_not_even_force_lets_evaluate_write_over_its_data(review_model, sample, tmp_path):
    data = str(shutil.copy(sample, tmp_path))
    result = CliRunner().invoke(app, ["evaluate", str(review_model), data, "--report", data, "--force"])
    assert "is the input" in str(result.exception) + result.output
    assert (tmp_path / sample.name).read_bytes() == sample.read_bytes()
