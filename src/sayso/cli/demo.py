from pathlib import Path
from typing import Annotated

import typer

import sayso
from sayso.cli.progress import progress_bar
from sayso.cli.terminal import notice, notices_shown, plain
from sayso.schema import Prediction, Preset

_NEW_REVIEWS = (
    "The fit is good, but it is too expensive.",
    "The parcel arrived two weeks late and the seams came apart after one wash.",
    "So soft and comfortable, and great value for money.",
)


def demo(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to put the results.")] = Path("sayso-demo"),
    preset: Annotated[Preset, typer.Option(help="balanced takes minutes, and is far more accurate.")] = Preset.FAST,
    serve: Annotated[bool, typer.Option("--serve", help="Then open the workspace with this project in it.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve.")] = 8000,
) -> None:
    """Train on the bundled sample of clothing reviews, and show what the model says and the top issues.

    Example: sayso demo --serve
    """
    from sayso.api.demo import SAMPLE, write_demo
    from sayso.cli.tables import show_figures

    folder, raw = out / "model", out / "export.csv"
    with notices_shown(), progress_bar() as progress:
        model, report = write_demo(folder, raw, preset, progress)
    print()
    show_figures(model)
    for prediction in model.predict(_NEW_REVIEWS):
        _show(prediction)
    with progress_bar() as progress:
        found = sayso.insights(SAMPLE, progress=progress, notify=notice)
    print(plain(found.top_issues()) or "\nThe list of issues needs a small pretrained model, which could not be had.")
    print(f"\nThe report is {report}, and the sample {out / SAMPLE.name}")
    print(f"To start as you would with no labels: sayso insights {raw} --out insights.html")
    print(f'To count anything else: sayso ask {raw} "the zip broke"')
    if preset is Preset.FAST:
        notice("This was the fast preset. For far better answers, try --preset balanced with the `finetune` extra.")
    if serve:
        from sayso.server.demo import serve_demo

        title = "Clothing reviews (model-written sample)"
        serve_demo(out / "workspace", SAMPLE, folder, name="clothing", title=title, port=port, announce=notice)


def _show(prediction: Prediction) -> None:
    print(f"\n{prediction.text}")
    for answer in prediction.labels:
        evidence = " … ".join(span.text for span in answer.evidence)
        print(f"  {answer.category:<9}{answer.label:>2}  confidence {answer.confidence:.2f}  “{evidence}”")
