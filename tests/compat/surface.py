"""Print what the manual and the OpenAPI document promise: `python -m tests.compat.surface`.

A line is a thing, and after a colon its flags, parameters or fields.
"""

import dataclasses
import inspect
import tempfile
from pathlib import Path

import typer

import sayso
from sayso.cli.main import app
from sayso.server.home import open_home
from sayso.tables.options import ReadOptions
from scripts import reference


def line(thing, parts):
    return f"{thing}: {' '.join(parts)}".removesuffix(": ")


def python():
    exported = [getattr(sayso, name) for name in sayso.__all__]
    methods = [sayso.Model.predict, sayso.Model.predict_frame, sayso.Model.evaluate, sayso.Model.save]
    yield line("python sayso", sayso.__all__)
    for function in [*filter(inspect.isfunction, exported), *methods, sayso.sklearn.TextClassifier]:
        yield line(f"python {function.__qualname__}()", parameters(function))
    yield line("python **reading", sorted(field.name for field in dataclasses.fields(ReadOptions)))
    for result in filter(dataclasses.is_dataclass, exported):
        yield line(f"python {result.__name__}", sorted(field.name for field in dataclasses.fields(result)))


def parameters(function):
    """One that can be given without its name has its place."""
    for place, one in enumerate(reference.parameters(function), 1):
        prefix = {one.POSITIONAL_OR_KEYWORD: f"{place}.", one.VAR_KEYWORD: "**"}.get(one.kind, "")
        yield prefix + one.name + ("" if one.default is one.empty else f"={one.default!r}")


def commands(command, words="sayso"):
    shown = [name for one in command.params if not getattr(one, "hidden", False) for name in one.opts]
    arguments = enumerate((name.upper() for name in shown if not name.startswith("-")), 1)
    flags = sorted(name for name in shown if name.startswith("-"))
    yield line(words, [*(f"{place}.{name}" for place, name in arguments), *flags])
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{words} {name}")


def routes():
    from sayso.server import urls
    from sayso.server.allganize.urls import urlpatterns as allganize
    from sayso.server.comprehend.routing import OPERATIONS

    yield from (f"http /{one.pattern}" for one in [*urls.urlpatterns, *allganize] if one.callback)
    yield from (f"comprehend {name}" for name in OPERATIONS)
    described = urls.api.get_openapi_schema()
    shapes = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            route = f"http {path} {method.upper()}"
            yield line(route, sorted(f"?{one['name']}" for one in operation["parameters"] if one["in"] == "query"))
            bodies = [(f"{route} takes", operation.get("requestBody", {}))]
            for status, reply in operation["responses"].items():
                bodies.append((f"{route} gives" if str(status).startswith("2") else "http error", reply))
            for thing, body in bodies:
                for content in body.get("content", {}).values():
                    if found := sorted(set(fields(content.get("schema", {}), shapes))):
                        yield line(thing, found)


def fields(shape, shapes, prefix=""):
    """Paths such as items.id. The names of the shapes themselves are nothing that a caller sees."""
    if "$ref" in shape:
        others = dict(shapes)  # a shape that holds itself is followed once
        yield from fields(others.pop(shape["$ref"].rpartition("/")[2], {}), others, prefix)
    inner = [shape.get("items"), shape.get("additionalProperties"), *shape.get("anyOf", ()), *shape.get("allOf", ())]
    for one in inner:
        if isinstance(one, dict):
            yield from fields(one, shapes, prefix)
    for name, one in shape.get("properties", {}).items():
        yield from list(fields(one, shapes, f"{prefix}{name}.")) or [prefix + name]


def surface():
    """Django must have been started."""
    return sorted({*python(), *commands(typer.main.get_command(app)), *routes()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        open_home(Path(home))
        print(*surface(), sep="\n")
