"""Who may do what. Viewers read and predict, editors change rows and models, owners manage the project."""

from collections.abc import Sequence
from typing import TypeAlias

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from sayso.server.accounts.models import Invitation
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
    """The project, with the caller's `.role` set, and the caller as its `.actor`. To an outsider it does not exist."""
    project = projects.named(name)
    project.role = role_of(caller, project)
    if project.role is None:
        raise projects.no_such_project(name)
    if not allows(project.role, needed):
        message = "This takes the role of {needed}, and yours is {role}. Ask an owner of the project."
        raise Forbidden("role-too-low", message, needed=needed, role=project.role)
    project.actor = f"the key {caller.name or caller.prefix}" if isinstance(caller, ApiKey) else caller.username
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
        was_owner = project.members.filter(user=user, role=Role.OWNER).exists()
        member, _ = Member.objects.update_or_create(project=project, user=user, defaults={"role": role})
        limit_keys(user, [project.pk] if was_owner else [])
        return member


def add_member(project: Project, user: User, role: str) -> Member:
    with projects.locked(project):
        if member := project.members.filter(user=user).first():
            message = "{name} is already a member, with the role of {role}. Nothing changed."
            raise Conflict("already-a-member", message, name=user.username, role=member.role)
        return set_member(project, user, role)


def remove_member(project: Project, user: User) -> None:
    with projects.locked(project):
        _keep_an_owner(project, user)
        was_member, _ = project.members.filter(user=user).delete()
        limit_keys(user, [project.pk] if was_member else [])


@transaction.atomic
def set_standing(user: User, *, administrator: bool, blocked: bool) -> None:
    """Blocking ends her sessions, her links and her keys for good, so that unblocking brings none of them back."""
    reached = None if user.is_superuser else [one.project_id for one in user.memberships.all() if blocked]
    user.is_superuser, user.is_active = administrator and not blocked, not blocked
    user.save()
    limit_keys(user, reached)
    if blocked:
        Invitation.objects.filter(Q(by=user) | Q(user=user)).delete()
        for session in Session.objects.iterator():
            if session.get_decoded().get(SESSION_KEY) == str(user.pk):
                session.delete()


def limit_keys(maker: User, older_keys_of: Sequence[int] | None = ()) -> None:
    """A key has at most its maker's role. Call it in the transaction that changes what she may do.

    A key from before makers were recorded may be anyone's who had an account then. In the projects with the ids
    `older_keys_of`, or everywhere for None, it is treated as hers.
    """
    maker = User.objects.select_for_update(no_key=True).get(pk=maker.pk)
    older = Q(maker=None, from_command_line=False, created__gte=maker.date_joined)
    if older_keys_of is not None:
        older &= Q(project__in=older_keys_of)
    for key in ApiKey.objects.filter(Q(maker=maker) | older, revoked=None):
        role = role_of(maker, key.project) if key.project else Role.OWNER if maker.is_superuser else None
        if role is None or not maker.is_active:
            key.revoked = timezone.now()
        elif not allows(role, key.role):
            key.role = role
        key.save()


def _keep_an_owner(project: Project, leaving: User) -> None:
    if list(project.members.filter(role=Role.OWNER).values_list("user_id", flat=True)) == [leaving.pk]:
        message = "{name} is the project's only owner. Make someone else an owner first."
        raise Conflict("last-owner", message, name=leaving.username)
