import pytest

import sayso
from tests.encoders import save_tiny_encoder


@pytest.fixture(scope="session")
def tiny_encoder(sample, tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), sample)


@pytest.fixture(scope="session")
def tuned_model(sample, tmp_path_factory):
    """The folder of a model tuned from a real encoder."""
    header, *rows = sample.read_text(encoding="utf-8").splitlines(keepends=True)
    folder = tmp_path_factory.mktemp("tuned")
    (folder / "train.csv").write_text("".join([header, *rows[100:]]), encoding="utf-8")
    (folder / "validation.csv").write_text("".join([header, *rows[:100]]), encoding="utf-8")
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    model = sayso.train(folder / "train.csv", validation=folder / "validation.csv", test_size=0, encoder=encoder)
    model.save(folder / "model")
    return folder / "model"
