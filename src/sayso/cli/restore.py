import os
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.serve import DEFAULT_HOME, HomeOption
from sayso.cli.terminal import notice


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="What `sayso backup` wrote.")],
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Make a workspace from a backup, in a folder that is new or empty.

    Example: sayso restore monday.zip --home restored
    """
    from sayso.server import backups

    backups.restore(file, home.expanduser(), os.environ.get("SAYSO_DATABASE_URL"))
    notice(f"Restored. Start it with: sayso serve --home {home}")
    notice("To keep Comprehend keys and webhooks' signing secrets, first copy the old secret.key into that folder.")
