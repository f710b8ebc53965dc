import shutil

import pytest

from sayso.cli.demo import demo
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
