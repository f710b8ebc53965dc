from typing import Annotated

import typer

from sayso.cli.options import JsonFlag
from sayso.cli.serve import DEFAULT_HOME, HomeOption
from sayso.cli.terminal import notice, print_json
from sayso.errors import SaysoError

key = typer.Typer(help="Make keys for the server's APIs.", no_args_is_help=True)


@key.command()
def create(
    home: HomeOption = DEFAULT_HOME,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="Limit the key to this project.")] = None,
    comprehend: Annotated[bool, typer.Option("--comprehend", help="Make keys for boto3 and the AWS CLI.")] = False,
    name: Annotated[str, typer.Option(help="What the key is for, to find it by later.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Make a key and show it, this once. The server may be running.

    Example: sayso key create --home workspace --project reviews
    """
    from sayso.server.home import open_home

    if project and comprehend:
        message = "Keys for Comprehend reach the whole workspace. Give {@project} or {@comprehend}, not both."
        raise SaysoError("two-key-kinds", message)
    open_home(home)
    result = _signing_key(name) if comprehend else _api_key(project, name)
    if as_json:
        print_json(result)
    elif comprehend:
        print("\n".join(f"AWS_{field.upper()}={value}" for field, value in result.items()))
    else:
        print(result["key"])
    notice("Keep it now: it cannot be shown again.")


def _signing_key(name: str) -> dict[str, str]:
    from sayso.server.comprehend.keys import create_access_key

    access_key_id, secret = create_access_key(name)
    return {"access_key_id": access_key_id, "secret_access_key": secret}


def _api_key(project_name: str | None, name: str) -> dict[str, str]:
    from sayso.server.accounts import keys
    from sayso.server.workspace.projects import projects

    project = projects.named(project_name) if project_name else None
    return {"key": keys.create_key(project, name=name)[1]}
