"""Print the public surface, an item a line. The argument is a folder for a throwaway workspace."""

import dataclasses
import inspect
import sys
from pathlib import Path

import typer

import sayso
from sayso.cli.main import app
from sayso.server.home import open_home
from sayso.tables.options import ReadOptions


def python():
    yield from (f"python {name}" for name in sayso.__all__)
    functions = filter(inspect.isfunction, (getattr(sayso, name) for name in sayso.__all__))
    methods = [sayso.Model.predict, sayso.Model.predict_frame, sayso.Model.evaluate, sayso.Model.save]
    for function in [*functions, *methods, sayso.sklearn.TextClassifier]:
        for place, one in enumerate(inspect.signature(function).parameters.values()):
            position = f" at {place}" if one.kind is one.POSITIONAL_OR_KEYWORD else ""
            default = "" if one.default is one.empty else f"={one.default!r}"
            yield f"python {function.__qualname__}({one.name}{default}){position}"
    yield from (f"python reading keyword {field.name}" for field in dataclasses.fields(ReadOptions))
    for result in (sayso.Prediction, sayso.Answer, sayso.Evidence):
        yield from (f"python {result.__name__}.{field.name}" for field in dataclasses.fields(result))


def commands(command, words="sayso"):
    for place, one in enumerate(command.params):
        yield from (
            f"{words} {name}" if name.startswith("-") else f"{words} {name.upper()} at {place}" for name in one.opts
        )
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{words} {name}")


def routes():
    from sayso.server import urls
    from sayso.server.allganize.urls import urlpatterns as allganize
    from sayso.server.comprehend.routing import OPERATIONS

    yield from (f"http /{one.pattern}" for one in [*urls.urlpatterns, *allganize] if one.callback)
    yield from (f"comprehend {name}" for name in OPERATIONS)
    described = urls.api.get_openapi_schema()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield f"http {method.upper()} {path}"
            asked = (one["name"] for one in operation["parameters"] if one["in"] == "query")
            yield from (f"http {method.upper()} {path}?{name}" for name in asked)
    for name, shape in described["components"]["schemas"].items():
        yield from (f"json {name}.{field}" for field in shape.get("properties", ()))


if __name__ == "__main__":
    open_home(Path(sys.argv[1]))
    print(*sorted({*python(), *commands(typer.main.get_command(app)), *routes()}), sep="\n")
