from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from sayso.cli.terminal import notice
from sayso.errors import SaysoError
from sayso.schema import Preset
from sayso.server.limits import MAX_WAITING_REQUESTS

DEFAULT_HOME = Path("~/.sayso")
HomeOption = Annotated[Path, typer.Option("--home", envvar="SAYSO_HOME", help="The workspace's folder.")]

_COMPREHEND = "Standing in for Amazon Comprehend"
_OPERATING = "Operating"


def serve(
    home: HomeOption = DEFAULT_HOME,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 is all of them.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    default_preset: Annotated[
        Preset | None, typer.Option(envvar="SAYSO_DEFAULT_PRESET", help="For trainings that name no preset.")
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(envvar="SAYSO_PUBLIC_URL", help="Its address behind a proxy.", rich_help_panel=_OPERATING),
    ] = None,
    trusted_proxy: Annotated[
        str, typer.Option(help="That proxy's IP address, or * for any.", rich_help_panel=_OPERATING)
    ] = "127.0.0.1",
    max_waiting: Annotated[
        int, typer.Option(min=1, help="Answer 503 while this many requests wait.", rich_help_panel=_OPERATING)
    ] = MAX_WAITING_REQUESTS,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS|local", help="Train and label files on Ray.", rich_help_panel=_OPERATING),
    ] = None,
    s3_folder: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="s3://bucket/key is bucket/key in here.", rich_help_panel=_COMPREHEND),
    ] = None,
    s3_bucket: Annotated[
        list[str] | None,
        typer.Option(help="An S3 bucket that jobs may use; repeat it for each.", rich_help_panel=_COMPREHEND),
    ] = None,
    aws_account_id: Annotated[
        str | None, typer.Option(help="The account in ARNs: 123456789012.", rich_help_panel=_COMPREHEND)
    ] = None,
    aws_region: Annotated[
        str | None, typer.Option(help="The region in ARNs: us-east-1.", rich_help_panel=_COMPREHEND)
    ] = None,
) -> None:
    """Start the workspace: its pages, its API, and the stand-ins for Comprehend and Allganize.

    Example: sayso serve --home workspace --port 8000
    """
    from sayso.batch.cluster import check_address
    from sayso.server.home import open_home
    from sayso.server.http import listen

    if aws_account_id and not (len(aws_account_id) == 12 and aws_account_id.isdecimal()):
        raise SaysoError(f"--aws-account-id takes twelve digits, not '{aws_account_id}'.")
    if public_url:
        _check_public_url(public_url)
    if ray:
        check_address(ray)
    listener = listen(host, port)
    open_home(
        home,
        host=host,
        public_url=public_url,
        default_preset=default_preset,
        ray=ray,
        s3_folder=str(s3_folder.resolve()) if s3_folder else None,
        s3_buckets=" ".join(s3_bucket or ()),
        aws_account_id=aws_account_id,
        aws_region=aws_region,
    )
    from sayso.server.start import run_server

    run_server(listener, notice, max_waiting=max_waiting, trusted_proxy=trusted_proxy)


def _check_public_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise SaysoError(f"--public-url takes an address with no path, such as https://sayso.example.com, not '{url}'.")
