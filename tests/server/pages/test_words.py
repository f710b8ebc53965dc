"""Pages and their messages speak of the pages' own fields and buttons, and never of a terminal."""

import ast
import html
import re
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.urls import resolve

import sayso
from sayso.errors import Message, Option
from sayso.server.pages import wording
from sayso.server.workspace.projects import projects
from tests.server.projects import as_csv
from tests.tickets import tickets

SOURCE = Path(sayso.__file__).parent
FOREIGN = re.compile(
    r"`|\bsayso (check|compare|discover|evaluate|insights|key|label|pick|predict|train)\b|(?<![\w-])--[a-z]"
    r"|\b\w+_\w+=|pip install|\bNONE\b|(?i:multi-(class|label)|\bskew|finetune)"
)
# These run in a terminal, in Python or for another API alone.
NOT_FOR_PAGES = re.compile(
    r"^(api|batch|cli|predictions|labelling/llm)/|^(display|extras|sklearn)\.py|/migrations/"
    r"|^server/(?!accounts|jobs|pages|weekly|workspace)|pages/wording"
    r"|^(model/(folder|model)|tables/export|report/insights/(page|plain)|analysis/(analyse|sources))\.py"
)
# A message that names one of these answers a caller who gave it, and no page can.
NEVER_GIVEN = re.compile(
    r"^\{@(audit|count|webhook_allow)}|(of|as|Leave out) \{@(audit|encoder)}[ ,.]|both \{@good}|\{@(time_limit|force)}"
)
# These tell what to write in a file, or in the server's settings.
OF_FILES = re.compile(r"(write|In a file,|mentioned”:) NONE|needs --public-url")


def foreign_words(text):
    text = OF_FILES.sub("", text)
    return [text[max(0, found.start() - 40) : found.end() + 20] for found in FOREIGN.finditer(text)]


def templates():
    """Every sentence in the source, but for docstrings."""
    for path in sorted(SOURCE.rglob("*.py")):
        if not NOT_FOR_PAGES.search(path.relative_to(SOURCE).as_posix()):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            strings = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
            yield from (one for one in strings if isinstance(one, str) and re.search(r"[a-z}] [a-z{]", one))


def test_no_message_names_a_command_or_a_field_that_the_pages_lack():
    wrong, named = [], set()
    for template in templates():
        message = Message(template, **dict.fromkeys(re.findall(r"\{(\w+)", template), 1))
        shown = wording.explained(message)
        options = set(re.findall(r"\{@(\w+)", wording.as_field.reword(message).template))
        named |= options
        if not NEVER_GIVEN.search(template) and (foreign_words(shown) or options - wording.FIELDS.keys()):
            wrong.append(shown)
    assert wrong == [] and named >= {"sheet", "split", "preset"}

    markup = "".join(path.read_text(encoding="utf-8") for path in (SOURCE / "server/pages").rglob("*.html"))
    assert [words for field in wording.FIELDS.values() for words in field.split(": ") if words not in markup] == []


def test_a_users_own_words_are_never_reworded():
    name = "a multi-class task with {@good} and {@bad}"
    message = Message("{name} is {task}. Use {fix}.", name=name, task="multi-label", fix=Option("task", "review"))
    assert wording.explained(message) == (
        f"{name} is of the kind “Classifier, several labels”. Use “Kind: Review analysis”."
    )


def shown_words(page):
    """What a reader sees or hears. Lines that are there to be copied into a program are left out."""
    page = re.sub(r"<pre.*?</pre>", "", page, flags=re.DOTALL)
    spoken = re.findall(r'(?:title|aria-label|data-confirm|data-busy)="([^"]*)"', page)
    return html.unescape(" ".join([*re.sub(r"<[^>]*>", " ", page).split(), *spoken]))


def labelled(task):
    """The labels are uneven, which calls for advice."""
    for number, row in enumerate(tickets(billing=120, login=10)):
        sentiments = ("negative" if number % 20 else "positive", "positive" if number % 3 else "")
        labels = sentiments if task == "review" else [row["label"] + "|urgent" * (task == "multi-label" and number % 2)]
        yield f"{row['text']} ({number})", f"2026-0{1 + number % 4}-15", f"Shop {number % 2}", *labels


@pytest.mark.parametrize("task", ["review", "multi-class", "multi-label"])
def test_every_page_keeps_to_its_own_words(task, ann, run_jobs, monkeypatch):
    monkeypatch.setattr("sayso.server.pages.views.history.can_finetune", lambda: False)
    project, pages = projects.create_project("shop", task=task), {}

    def post(path, **form):
        reply = ann.post(f"/projects/shop/{path}", form, follow=True)
        pages[f"{path} {len(pages)}"] = reply.text
        run_jobs()
        return reply.request["PATH_INFO"].removeprefix("/projects/shop/")

    header = "text,date,product," + ("billing,speed" if task == "review" else "label")
    post(post("uploads/new", file=as_csv(header, *labelled(task))) + "/apply", split="random")
    new = [(f"Where is parcel {number}?", "2026-05-15") for number in range(40)]
    post(post("uploads/new", file=as_csv("text,date", *new)) + "/apply", split="unlabelled")
    for content in ("text,label\nLate,a|b\nLost,a|c\n", "text,fit,price\nSnug,1,\nDear,,-1\n", "text\nLate\nLost\n"):
        post("uploads/new", file=ContentFile(content.encode(), "other.csv"))
    for form in ({}, {"cap_skew": "on"}):
        post("models/train", preset="fast", **form)
    post("models/1/deploy")
    for queue in ("mistakes", "label-next", "random"):
        post("queues", queue=queue, count=5)
    post("settings/names", kind="category", name="colour")
    post("inference/predict", texts="My invoice is wrong.")
    post("inference/details", text="My invoice is wrong.")

    project.refresh_from_db()
    waiting, views = ["/", "/projects/shop/models/compare?a=1&b=2", "/projects/shop/categories"], set()
    waiting.append(f"/projects/shop/settings/names/preview?kind=label&old={project.labels[0]}")
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"=(?!NONE)[^&]*|(?<=rows/)\d+", "", path)
        if kind not in pages and not re.search("/(download|export|files)|css$", path):
            reply = ann.get(path, follow=True)
            assert reply.status_code == 200, path
            pages[kind] = reply.text
            views.add(resolve(path.partition("?")[0]).url_name)
            waiting += map(html.unescape, re.findall(r'(?:href|hx-get)="(/(?!static|api)[^"#]*)', reply.text))

    assert {found: kind for kind, page in pages.items() for found in foreign_words(shown_words(page))} == {}
    assert views >= {"dashboard", "row", "insights", "categories", "metrics", "confused", "preview", "random", "weekly"}
