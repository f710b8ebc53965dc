"""The `sayso` command. Each command imports the library only when it runs, so that help is quick."""

import importlib
import importlib.util
import sys

import typer

from sayso.cli.terminal import fail
from sayso.errors import SaysoError

COMMANDS = "demo check train predict evaluate score compare pick insights serve key backup restore".split()

app = typer.Typer(
    help="Learn from a spreadsheet of labelled texts, say how good the result is, and label new texts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _options() -> None:
    pass


for name in COMMANDS:
    if importlib.util.find_spec(f"sayso.cli.{name}"):
        command = getattr(importlib.import_module(f"sayso.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)


def main() -> None:
    # JSON Lines are UTF-8, whatever code page the terminal or the pipe has.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="sayso")
    except SaysoError as error:
        fail(str(error))
