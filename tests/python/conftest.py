import pandas as pd
import pytest

import sayso
from tests.in_process import each_text_is_embedded_once  # noqa: F401
from tests.tickets import tickets


@pytest.fixture(scope="session")
def ticket_model():
    return sayso.train(tickets(), preset="fast")


@pytest.fixture(scope="session")
def reviews(sample):
    return pd.read_csv(sample, dtype=str, keep_default_na=False)
