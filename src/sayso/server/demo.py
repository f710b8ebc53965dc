"""A workspace with a trained project in it, for `sayso demo --serve`."""

from collections.abc import Callable
from pathlib import Path

from sayso.server.home import open_home
from sayso.server.http import listen


def serve_demo(
    home: Path, data: Path, model: Path, *, name: str, title: str, port: int = 8000, announce: Callable[[str], None]
) -> None:
    listener = listen("127.0.0.1", port)
    open_home(home)
    from sayso.server.start import run_server
    from sayso.server.workspace.seeding import seed_project

    seed_project(name, title, data, model)
    run_server(listener, announce)
