"""Creating, finding, changing and deleting projects."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anyascii import anyascii
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError
from django.utils.text import slugify

from sayso.errors import SaysoError
from sayso.schema import Task
from sayso.server.errors import Conflict, NotFound
from sayso.server.jobs import queue
from sayso.server.workspace import write_ahead_log
from sayso.server.workspace.lookup import Finder
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.storage import remove_on_commit, short_text

NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?")
_by_name = Finder(Project, "name = %s", later=("terms", "columns", "salt"))


def create_project(name: str, *, title: str = "", task: str | None = None, owner: User | None = None) -> Project:
    if not NAME.fullmatch(name):
        raise SaysoError(
            "bad-project-name",
            "A project's name has up to 63 letters (a to z), digits and inner hyphens, such as shoe-reviews. "
            "Found {name}. The title may be anything.",
            name=repr(name[:70]),
        )
    title = short_text(title, "The title") or name
    try:
        with transaction.atomic():
            project = Project.objects.create(name=name, title=title, task=Task(task).value if task else "")
            if owner:
                project.members.create(user=owner, role=Role.OWNER)
    except IntegrityError:
        message = "There is a project called {name} already. Choose another name."
        raise Conflict("name-taken", message, name=name) from None
    return project


def free_name(title: str) -> str:
    """A title in any script, spelt in Latin letters."""
    stem = slugify(anyascii(title).replace("_", " "))[:50].strip("-") or "project"
    taken = set(Project.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)


def named(name: str) -> Project:
    project = _by_name(name) if NAME.fullmatch(name) else None
    if project is None:
        raise no_such_project(name)
    return project


def no_such_project(name: str) -> NotFound:
    return NotFound("no-project", "There is no project called {name}.", name=repr(name[:70]))


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which `project` is up to date, and nobody else changes it or its rows."""
    with transaction.atomic():
        try:
            project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        except Project.DoesNotExist:
            raise no_such_project(project.name) from None
        project.revision += 1
        project.save(update_fields=["revision"])
        outer = project.terms_when_locked
        project.terms_when_locked = len(project.terms) if outer is None else outer
        try:
            yield
        finally:
            project.terms_when_locked = outer


def update_project(project: Project, **fields: Any) -> None:
    with locked(project):
        if "title" in fields:
            fields["title"] = short_text(fields["title"], "The title") or project.name
        Project.objects.filter(pk=project.pk).update(**fields)
        project.refresh_from_db()


def delete_project(project: Project) -> None:
    with locked(project), refusing_protected(project.name):
        for job in project.jobs.filter(status__in=queue.ACTIVE):
            queue.stop(job)
        remove_on_commit("models", project.versions.values_list("folder", flat=True))
        remove_on_commit("files", project.uploads.values_list("folder", flat=True))
        remove_on_commit("files", project.jobs.values_list("folder", flat=True))
        Project.objects.filter(pk=project.pk).update(deployed=None)
        project.delete()
    write_ahead_log.empty()


@contextmanager
def refusing_protected(what: str) -> Iterator[None]:
    try:
        yield
    except ProtectedError as error:
        users = ", ".join(sorted(map(str, error.protected_objects)))
        message = "Cannot delete {what}, as it is in use by {users}. Delete or update that first."
        raise Conflict("in-use", message, what=what, users=users) from None
