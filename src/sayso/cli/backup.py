import os
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.serve import DEFAULT_HOME, HomeOption
from sayso.cli.terminal import notice
from sayso.errors import SaysoError


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="Where to write the backup.")],
    home: HomeOption = DEFAULT_HOME,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Copy a workspace to one file. The server may be running.

    Example: sayso backup monday.zip --home workspace
    """
    from sayso.server.backups import back_up

    if file.exists() and not force:
        raise SaysoError("file-exists", "{file} already exists. Choose another name, or give {@force}.", file=file)
    models = back_up(home.expanduser(), file, os.environ.get("SAYSO_DATABASE_URL"))
    notice(f"Wrote {file}. Models in it: {models}. It holds every text, so keep it safe.")
    notice("It leaves out secret.key. If you use Comprehend keys or check webhooks' signatures, keep a copy apart.")
