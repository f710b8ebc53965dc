import filecmp
import shutil
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.terminal import notice, plain
from sayso.errors import SaysoError
from sayso.schema import Prediction, Preset

_SAMPLE = Path(__file__).parent.parent / "sample" / "reviews.csv"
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
    from sayso.api.verbs import insights, train_model
    from sayso.cli.check import show_understood
    from sayso.cli.progress import progress_bar
    from sayso.cli.tables import show_figures
    from sayso.datasets.reader import read_dataset
    from sayso.model.folder import MANIFEST, REPORT, check_destination
    from sayso.tables.export import write_table
    from sayso.training.options import TrainOptions

    folder = out / "model"
    check_destination(folder, force=True)
    manifest, ours = folder / MANIFEST, out / ".demo-model.json"
    if manifest.exists() and not (ours.exists() and filecmp.cmp(manifest, ours, shallow=False)):
        raise SaysoError("bad-out", "{folder} holds a model that may be yours. Choose another {@out}.", folder=folder)
    notice("The sample is model-written and model-labelled: its figures show how sayso works, not how well.\n")
    dataset = read_dataset(_SAMPLE)
    show_understood(dataset)
    with progress_bar() as progress:
        model = train_model(dataset, TrainOptions(preset), progress=progress)
    model.save(folder, force=True)
    shutil.copyfile(manifest, ours)

    print()
    show_figures(model.manifest)
    for prediction in model.predict(_NEW_REVIEWS):
        _show(prediction)
    with progress_bar() as progress:
        found = insights(_SAMPLE, progress=progress, notify=notice)
    print(plain(found.top_issues()) or "\nThe list of issues needs a small pretrained model, which could not be had.")
    copy, raw = out / _SAMPLE.name, out / "export.csv"
    if not copy.exists():  # it may have been edited since
        copy.write_bytes(_SAMPLE.read_bytes())
    if not raw.exists():
        rows = ([*example.columns.values(), example.text] for example in dataset.examples)
        write_table(raw, [*dataset.examples[0].columns, "text"], rows)
    print(f"\nThe report is {folder / REPORT}, and the sample {copy}")
    print(f"To start as you would with no labels: sayso insights {raw} --out insights.html")
    print(f'To count anything else: sayso ask {raw} "the zip broke"')
    if preset is Preset.FAST:
        notice("This was the fast preset. For far better answers, try --preset balanced with the `finetune` extra.")
    if serve:
        from sayso.server.demo import serve_demo

        title = "Clothing reviews (model-written sample)"
        serve_demo(out / "workspace", _SAMPLE, folder, name="clothing", title=title, port=port, announce=notice)


def _show(prediction: Prediction) -> None:
    print(f"\n{prediction.text}")
    for answer in prediction.labels:
        evidence = " … ".join(span.text for span in answer.evidence)
        print(f"  {answer.category:<9}{answer.label:>2}  confidence {answer.confidence:.2f}  “{evidence}”")
