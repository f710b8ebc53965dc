"""The column that says where a row's labels came from, so that a file keeps the fact wherever it goes."""

from collections.abc import Mapping
from dataclasses import replace

from sayso.schema import Origin, Prediction, text_key

ORIGIN_COLUMN = "sayso:origin"
_ORIGINS = {origin.value: origin for origin in Origin}


def marked(prediction: Prediction, origin: Origin) -> Prediction:
    """A prediction whose answers count as labels when its file is trained on, alone or joined to another."""
    return replace(prediction, columns={**prediction.columns, ORIGIN_COLUMN: origin.value})


def origin_in(columns: Mapping[str, str]) -> Origin | None:
    """None for a row with no mark."""
    return _ORIGINS.get(text_key(columns[ORIGIN_COLUMN])) if ORIGIN_COLUMN in columns else None
