"""Write docs/reference.md from the code: `python -m scripts.reference`."""

import ast
import dataclasses
import inspect
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, Unpack, get_args, get_origin

import typer

import sayso
from sayso.api.checking import CheckReport
from sayso.api.results import Answers, InsightsReport, Themes
from sayso.cli.main import app
from sayso.cli.terminal import as_flag
from sayso.errors import Option
from sayso.metrics.comparison import Comparison
from sayso.metrics.evaluation import Evaluation
from sayso.metrics.scores import Metrics
from sayso.model.keywords import ReadingKeywords
from sayso.predictions.frames import PredictionList
from sayso.schema import Finding
from sayso.sklearn import TextClassifier

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "sayso"
PAGE = ROOT / "docs" / "reference.md"
FINDINGS = tomllib.loads(Path(__file__).with_name("findings.toml").read_text(encoding="utf-8"))

# What the functions return, where `sayso` does not export it.
_RESULTS = [PredictionList, CheckReport, Finding, Metrics, Evaluation, Comparison, Themes, InsightsReport, Answers]
_READING = "Reading the data"
_CODE = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

_INTRODUCTION = """# Reference

Every [command](#commands), [Python name](#python), [finding](#findings) and [error](#errors). The
[glossary](metrics.md#glossary) explains the words. `python -m scripts.reference` writes this page from the code.
"""
_FINDINGS = """## Findings

A finding is something to know about your data or model. It never stops the work, and its message says what to do. In
JSON it has a `code`, a `level` (`warning` or `notice`), a `message` and the `rows` that it concerns, counted from 0.
"""
_ERRORS = """## Errors

An error stops the work: a command exits with status 2, and Python raises `sayso.SaysoError`, whose `code` is one of
these. Words in *italics* stand for your own names and numbers. The server's
errors are in [its own page](api.md).
"""


def reference() -> str:
    parts = [_INTRODUCTION, "## Commands\n", *_commands(), "## Python\n", *_python()]
    findings = [(f"`{code}`", FINDINGS.get(code, "")) for code in finding_codes()]
    parts += [_FINDINGS, _table(("Code", "Meaning"), findings), _ERRORS, _error_table()]
    return "\n".join(parts)


def _commands() -> Iterator[str]:
    commands = dict(_leaves("sayso", typer.main.get_command(app)))
    shared = {}
    for name, command in commands.items():
        reading = [one for one in command.params if getattr(one, "rich_help_panel", None) == _READING]
        shared |= {one.name: one for one in reading}
        description, _, examples = inspect.cleandoc(command.help).partition("Example: ")
        yield f"### {name}\n\n{_escaped(description.strip())}\n"
        if examples:
            yield "```text\n" + re.sub(r"\n+(Example: )?", "\n", examples) + "\n```\n"
        yield _parameter_table([one for one in command.params if one not in reading])
        if reading:
            yield "It also takes flags for [reading the data](#reading-the-data).\n"
    yield f"### {_READING}\n\nIn Python these are keywords, such as `text_column=` and `label_columns=`.\n"
    yield _parameter_table(list(shared.values()))


def _leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
        return
    for word, child in command.commands.items():
        yield from _leaves(f"{name} {word}", child)


def _parameter_table(parameters: list[Any]) -> str:
    rows = []
    for one in parameters:
        if getattr(one, "hidden", False):
            continue
        kind = one.type_descriptor.annotation
        choices = kind if isinstance(kind, EnumType) else get_args(kind) if get_origin(kind) is Literal else ()
        value = one.metavar or "|".join(choices) or one.opts[0].lstrip("-").replace("-", "_").upper()
        if one.param_type_name == "option":
            value = one.opts[0] if one.is_flag else f"{one.opts[0]} {value}"
        default = one.show_default if isinstance(one.show_default, str) else one.default
        if one.required:
            default = "required"
        elif default is None or default is False or isinstance(default, Path) or callable(default):
            default = ""
        rows.append((f"`{value}`", _escaped(one.help or ""), str(default)))
    return _table(("Argument", "Meaning", "Default"), rows)


def _python() -> Iterator[str]:
    exported = [getattr(sayso, name) for name in sayso.__all__]
    for function in filter(inspect.isfunction, exported):
        yield f"### sayso.{function.__name__}\n\n```text\nsayso.{_call(function)}\n```\n\n{inspect.getdoc(function)}\n"
    for kind in [*filter(inspect.isclass, exported), *_RESULTS, TextClassifier]:
        module = "sayso." if kind in exported else "sayso.sklearn." if kind is TextClassifier else ""
        yield f"### {module}{kind.__name__}\n\n{_description(kind)}\n"
        if dataclasses.is_dataclass(kind):
            names = [f"`{field.name}`" for field in dataclasses.fields(kind) if not field.name.startswith("_")]
            yield f"Attributes: {', '.join(names)}.\n"
        if members := list(_members(kind)):
            yield _table(("Member", "Meaning"), members)


def _description(kind: type) -> str:
    """A dataclass without a docstring is given its signature as one."""
    text = inspect.getdoc(kind) or ""
    return "" if text.startswith(f"{kind.__name__}(") else text


def _members(kind: type) -> Iterator[tuple[str, str]]:
    """A member without a docstring is not for users."""
    for name, member in inspect.getmembers(kind, lambda one: inspect.isfunction(one) or isinstance(one, property)):
        is_ours = getattr(member, "fget", member).__module__.startswith("sayso")
        if is_ours and not name.startswith("_") and member.__doc__:
            yield f"`{name if isinstance(member, property) else _call(member)}`", member.__doc__


def _call(function: Any) -> str:
    return (
        f"{function.__name__}{inspect.Signature([one.replace(annotation=one.empty) for one in parameters(function)])}"
    )


def parameters(function: Any) -> Iterator[inspect.Parameter]:
    """With any keywords spelt out that `**reading` takes beside those for reading data."""
    for one in inspect.signature(function).parameters.values():
        if one.kind is one.VAR_KEYWORD and get_origin(one.annotation) is Unpack:
            [keywords] = get_args(one.annotation)
            more = (name for name in keywords.__annotations__ if name not in ReadingKeywords.__annotations__)
            yield from (inspect.Parameter(name, one.KEYWORD_ONLY, default=None) for name in more)
        if one.name != "self":
            yield one


def finding_codes() -> list[str]:
    return sorted({code for code, _ in _coded_calls(r".*finding|Finding|note", SOURCE.rglob("*.py"))})


def _error_table() -> str:
    library = [path for path in SOURCE.rglob("*.py") if not path.is_relative_to(SOURCE / "server")]
    templates = defaultdict(set)
    for code, template in _coded_calls("SaysoError", library):
        templates[code] |= {_readable(template)} - {""}
    rows = [(f"`{code}`", "<br>".join(sorted(templates[code]))) for code in sorted(templates)]
    return _table(("Code", "What it says"), rows)


def _coded_calls(names: str, paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """The code and the template in each call, in these files, of a callable whose name fits the pattern."""
    for path in paths:
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        for node in nodes:
            match node:
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, template, *_]):
                    if re.fullmatch(names, name):
                        yield from ((code, _text(template, nodes)) for code in _codes(first, node, nodes))


def _codes(first: ast.expr, call: ast.Call, nodes: list[ast.AST]) -> list[str]:
    """A call's code is spelt out, or a constant, or any key of the table in which the call looks it up."""
    tables = [
        _value(one.value, nodes)
        for one in ast.walk(call)
        if isinstance(one, ast.Subscript) and ast.unparse(one.slice) == ast.unparse(first)
    ]
    keys = [key for table in tables if isinstance(table, ast.Dict) for key in table.keys]
    return [code for one in [first, *keys] if _CODE.fullmatch(code := _text(one, nodes))]


def _text(node: ast.AST | None, nodes: list[ast.AST]) -> str:
    """The string that an expression stands for, or "" if the source does not spell it out."""
    match _value(node, nodes):
        case ast.Constant(str(text)):
            return text
        case ast.Call(ast.Name("Message"), [template, *_]):
            return _text(template, nodes)
    return ""


def _value(node: ast.AST | None, nodes: list[ast.AST]) -> ast.AST | None:
    """For a name, what was last assigned to it."""
    if not isinstance(node, ast.Name):
        return node
    earlier = [one for one in nodes if isinstance(one, ast.Assign) and (one.end_lineno or 0) < node.lineno]
    values = dict(pair for one in sorted(earlier, key=lambda one: one.lineno) for pair in _assigned(one))
    return _value(values.get(node.id), nodes)


def _assigned(assignment: ast.Assign) -> Iterable[tuple[str, ast.expr]]:
    match assignment:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return zip(map(ast.unparse, targets), values, strict=False)
    return [(ast.unparse(assignment.targets[0]), assignment.value)]


def _readable(template: str) -> str:
    def flag(found: re.Match[str]) -> str:
        return f"`{as_flag(Option(found[1], found[2]))}`"

    with_flags = re.sub(r"\{@(\w+)(?:=([\w.-]+))?}", flag, _escaped(template))
    return re.sub(r"\{(\w+)[^}]*}", r"<i>\1</i>", with_flags)


def _escaped(text: str) -> str:
    return text.replace("<", "&lt;")


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    lines = [" | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) for row in [header, *rows]]
    return f"| {lines[0]} |\n|{'---|' * len(header)}\n" + "".join(f"| {line} |\n" for line in lines[1:])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
