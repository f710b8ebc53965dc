import os
import sys
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.terminal import notice
from sayso.errors import Option, SaysoError
from sayso.schema import Preset
from sayso.server.limits import MAX_WAITING_REQUESTS

DEFAULT_HOME = Path("~/.sayso")
HomeOption = Annotated[Path, typer.Option("--home", envvar="SAYSO_HOME", help="The workspace's folder.")]

_operating = partial(typer.Option, rich_help_panel="Operating")
_comprehend = partial(typer.Option, rich_help_panel="Standing in for Amazon Comprehend")


def serve(
    context: typer.Context,
    data: Annotated[
        Path | None, typer.Argument(exists=True, dir_okay=False, help="An export to add, and to open the insights of.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 is all of them.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    default_preset: Annotated[
        Preset | None, typer.Option(envvar="SAYSO_DEFAULT_PRESET", help="For trainings that name no preset.")
    ] = None,
    public_url: Annotated[str | None, _operating(envvar="SAYSO_PUBLIC_URL", help="Its address behind a proxy.")] = None,
    trusted_proxy: Annotated[
        str | None,
        _operating(
            envvar="SAYSO_TRUSTED_PROXY", help="That proxy's IP address, if it is on another machine, or * for any."
        ),
    ] = None,
    max_waiting: Annotated[
        int, _operating(min=1, help="Answer 503 while this many requests wait.")
    ] = MAX_WAITING_REQUESTS,
    webhook_allow: Annotated[
        list[str] | None,
        _operating(
            envvar="SAYSO_WEBHOOK_ALLOW",
            metavar="NETWORK",
            help="A private IP address or range that webhooks may call; repeat it for each.",
        ),
    ] = None,
    ray: Annotated[str | None, _operating(metavar="ADDRESS|local", help="Train and label files on Ray.")] = None,
    s3_folder: Annotated[Path | None, _comprehend(file_okay=False, help="Find s3://bucket/key in this folder.")] = None,
    s3_bucket: Annotated[list[str] | None, _comprehend(help="A bucket that jobs may use; repeat it for each.")] = None,
    disk_encrypted: Annotated[
        bool,
        _comprehend(
            "--disk-encrypted", envvar="SAYSO_DISK_ENCRYPTED", help="The disk is encrypted, so accept KMS keys for it."
        ),
    ] = False,
    aws_account_id: Annotated[str | None, _comprehend(help="The account in ARNs: 123456789012.")] = None,
    aws_region: Annotated[str | None, _comprehend(help="The region in ARNs: us-east-1.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Serve this one model's predictions, with no workspace.")
    ] = None,
) -> None:
    """Start the workspace: its pages, its API, and the stand-ins for Comprehend and Allganize.

    With DATA, open on that file's insights. It gets a project of its own, which a later start finds again.

    With --model, answer predictions from that model alone. Beyond this machine, that takes a key in SAYSO_API_KEY.

    Example: sayso serve reviews.csv --home workspace --port 8000
    """
    from sayso.api.serving import check_settings
    from sayso.server.home import open_home
    from sayso.server.http import listen
    from sayso.server.weekly.webhook.addresses import read_networks

    if model:
        from sayso.server.single_model.start import serve_model

        _refuse_workspace_flags(context)
        key = os.environ.get("SAYSO_API_KEY", "")
        return serve_model(model, host, port, notice, key=key, public_url=public_url, max_waiting=max_waiting)
    check_settings(aws_account_id=aws_account_id, public_url=public_url, ray=ray)
    if s3_bucket and not s3_folder:
        from sayso.server.comprehend.files.s3 import S3Storage

        S3Storage(s3_bucket)  # refuses a wrong AWS profile or endpoint now, and not in the first job
    trusted_proxy = _proxy_address(trusted_proxy) if trusted_proxy else None
    networks = read_networks(webhook_allow or ())
    listener = listen(host, port)
    open_home(
        home,
        host=host,
        public_url=public_url,
        default_preset=default_preset,
        ray=ray,
        webhook_allow=" ".join(map(str, networks)),
        s3_folder=str(s3_folder.resolve()) if s3_folder else None,
        s3_buckets=" ".join(s3_bucket or ()),
        disk_encrypted="true" if disk_encrypted else "false",
        aws_account_id=aws_account_id,
        aws_region=aws_region,
    )
    from sayso.server.start import run_server
    from sayso.server.workspace.seeding import project_for_file

    opening = f"/projects/{project_for_file(data).name}/insights" if data else ""
    show = typer.launch if sys.stdout.isatty() else lambda _: None
    run_server(listener, notice, max_waiting=max_waiting, trusted_proxy=trusted_proxy, opening=opening, show=show)


def _proxy_address(given: str) -> str:
    """waitress compares it, as text, with the address that a connection comes from."""
    try:
        return given if given == "*" else str(ip_address(given))
    except ValueError:
        template = (
            "{@trusted_proxy} takes one IP address, such as 10.0.0.5, and '{given}' is none. It takes no range or "
            "host name. If the proxy's address changes, and nothing else can reach this port, give '*'."
        )
        raise SaysoError("bad-trusted-proxy", template, given=given) from None


def _refuse_workspace_flags(context: typer.Context) -> None:
    for name in sorted(context.params.keys() - {"model", "host", "port", "public_url", "max_waiting"}):
        source = context.get_parameter_source(name)
        if source and source.name == "COMMANDLINE":
            template = "{flag} is for a workspace, and {@model} serves one model with none. Leave out one of the two."
            raise SaysoError("conflicting-options", template, flag="DATA" if name == "data" else Option(name))
