import sys
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.options import EncodingOption, ModelArgument, SheetOption, TextColumnOption, read_options


def predict(
    context: typer.Context,
    model: ModelArgument,
    data: Annotated[Path | None, typer.Argument(metavar="DATA")] = None,
    text: Annotated[str | None, typer.Option("--text")] = None,
    scores: Annotated[bool, typer.Option("--scores")] = False,
    review_below: Annotated[float | None, typer.Option("--review-below")] = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
) -> None:
    """Label new texts."""
    from dataclasses import replace

    from sayso.data.predictions_out import json_lines
    from sayso.data.read import read_texts
    from sayso.model.model import load_model
    from sayso.schema import Example

    rows = [Example(text)] if text is not None else list(read_texts(data, read_options(context)))
    predictions = load_model(model).predict([row.text for row in rows], scores=scores, review_below=review_below)
    pairs = zip(predictions, rows, strict=True)
    sys.stdout.buffer.write(json_lines(replace(one, columns=row.columns).to_dict() for one, row in pairs))
