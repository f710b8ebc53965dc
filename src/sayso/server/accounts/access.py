"""Who may do what. Viewers read and predict, editors change rows and models, owners manage the project."""

from typing import TypeAlias

from django.contrib.auth.models import User
from django.db.models import QuerySet

from sayso.server.errors import Conflict, Forbidden, NotFound
from sayso.server.workspace.models import ApiKey, Member, Project, Role
from sayso.server.workspace.projects import projects

Caller: TypeAlias = User | ApiKey


def reaches_everything(caller: Caller) -> bool:
    return caller.project_id is None if isinstance(caller, ApiKey) else caller.is_superuser


def role_of(caller: Caller, project: Project) -> Role | None:
    if isinstance(caller, ApiKey):
        return Role(caller.role) if caller.project_id in (None, project.pk) else None
    if caller.is_superuser:
        return Role.OWNER
    member = project.members.filter(user=caller).first()
    return Role(member.role) if member else None


def allows(role: str, needed: str) -> bool:
    return list(Role).index(Role(role)) >= list(Role).index(Role(needed))


def project_for(caller: Caller, name: str, needed: str = Role.VIEWER) -> Project:
    """The project, with the caller's `.role` set. To an outsider it does not exist."""
    project = projects.named(name)
    project.role = role_of(caller, project)
    if project.role is None:
        raise projects.no_such_project(name)
    if not allows(project.role, needed):
        message = "This takes the role of {needed}, and yours is {role}. Ask an owner of the project."
        raise Forbidden("role-too-low", message, needed=needed, role=project.role)
    return project


def visible_projects(caller: Caller) -> QuerySet[Project]:
    if reaches_everything(caller):
        return Project.objects.all()
    if isinstance(caller, ApiKey):
        return Project.objects.filter(pk=caller.project_id)
    return Project.objects.filter(members__user=caller)


def user_named(username: str) -> User:
    user = User.objects.filter(username=username).first() if username.isprintable() else None
    if user is None:
        message = "There is no account called {name}. Invite them from the project's settings."
        raise NotFound("no-account", message, name=repr(username))
    return user


def set_member(project: Project, user: User, role: str) -> Member:
    with projects.locked(project):
        if Role(role) is not Role.OWNER:
            _keep_an_owner(project, user)
        return Member.objects.update_or_create(project=project, user=user, defaults={"role": role})[0]


def remove_member(project: Project, user: User) -> None:
    with projects.locked(project):
        _keep_an_owner(project, user)
        project.members.filter(user=user).delete()


def _keep_an_owner(project: Project, leaving: User) -> None:
    if list(project.members.filter(role=Role.OWNER).values_list("user_id", flat=True)) == [leaving.pk]:
        message = "{name} is the project's only owner. Make someone else an owner first."
        raise Conflict("last-owner", message, name=leaving.username)
