"""The `sayso` command. Each command imports the library only when it runs, so that help is quick."""

import sys
from typing import Annotated

import typer

from sayso.cli.ask import ask
from sayso.cli.backup import backup
from sayso.cli.check import check
from sayso.cli.compare import compare
from sayso.cli.demo import demo
from sayso.cli.discover import discover
from sayso.cli.evaluate import evaluate
from sayso.cli.insights import insights
from sayso.cli.key import key
from sayso.cli.label import label
from sayso.cli.pick import pick
from sayso.cli.predict import predict
from sayso.cli.restore import restore
from sayso.cli.score import score
from sayso.cli.serve import serve
from sayso.cli.terminal import notice
from sayso.cli.train import train
from sayso.errors import SaysoError
from sayso.version import __version__

app = typer.Typer(
    help="Find out what a spreadsheet of reviews or tickets says, train a model on it, and see how good that is.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, commands in {
    "Understand your texts": (demo, insights, ask, discover),
    "Train a model and use it": (check, train, predict, pick, label),
    "Measure a model": (evaluate, score, compare),
    "Run a server": (serve, backup, restore),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(key, name="key", rich_help_panel="Run a server")


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
    if version:
        print(f"sayso {__version__}")
        raise typer.Exit


def main() -> None:
    # JSON Lines are UTF-8, whatever code page the terminal or the pipe has.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="sayso")
    except SaysoError as error:
        notice(error.message, "Error: ")
        sys.exit(2)
