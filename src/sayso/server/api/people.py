from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.server.accounts import access, invitations, keys
from sayso.server.api.auth import OWNER, WORKSPACE
from sayso.server.api.shapes import Body, Id, Listing, Paging, Shape, page_of, slice_of
from sayso.server.workspace.models import Member

router = Router(tags=["members and keys"])

Role = Literal["viewer", "editor", "owner"]


class Membership(Body):
    role: Role


class MemberJson(Shape):
    username: str
    role: Role


class NewKey(Body):
    name: str = ""
    role: Role = "editor"


class KeyRecord(Shape):
    id: int
    name: str
    role: Role
    prefix: str
    made_by: str | None = Field(description="Null for a key from before makers were recorded.")
    created: datetime


class CreatedKey(KeyRecord):
    key: str


class OpenInvitation(Shape):
    id: int
    role: Role
    expires: datetime


class InvitationLink(Shape):
    url: str


def _member(member: Member) -> dict[str, str]:
    return {"username": member.user.username, "role": member.role}


@router.get("/projects/{name}/members", auth=OWNER, response=Listing[MemberJson])
def list_members(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.members.select_related("user"), paging, _member)


@router.put("/projects/{name}/members/{username}", auth=OWNER, response=MemberJson)
def set_member(request: HttpRequest, name: str, username: str, body: Membership) -> Any:
    """Give an existing account a role."""
    return _member(access.set_member(request.project, access.user_named(username), body.role))


@router.delete("/projects/{name}/members/{username}", auth=OWNER, response={204: None})
def remove_member(request: HttpRequest, name: str, username: str) -> None:
    access.remove_member(request.project, access.user_named(username))


@router.get("/projects/{name}/invitations", auth=OWNER, response=Listing[OpenInvitation])
def list_invitations(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return slice_of(invitations.open_invitations(request.project), paging)


@router.post("/projects/{name}/invitations", auth=OWNER, response={201: InvitationLink})
def invite(request: HttpRequest, name: str, body: Membership) -> Any:
    """A link for one person, shown this once. It lasts a week, or until the key that made it is revoked."""
    path = invitations.invite(project=request.project, role=body.role, by_key=request.auth)
    return {"url": invitations.public_address(request, path)}


@router.delete("/projects/{name}/invitations/{invitation_id}", auth=OWNER, response={204: None})
def withdraw_invitation(request: HttpRequest, name: str, invitation_id: Id) -> None:
    invitations.withdraw(request.project, invitation_id)


@router.get("/projects/{name}/keys", auth=OWNER, response=Listing[KeyRecord])
def list_keys(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(keys.list_keys(request.project), paging)


@router.post("/projects/{name}/keys", auth=OWNER, response={201: CreatedKey})
def create_key(request: HttpRequest, name: str, body: NewKey) -> Any:
    """`key` is shown this once."""
    record, secret = keys.create_key(request.project, by=request.auth, name=body.name, role=body.role)
    return {**KeyRecord.model_validate(record).model_dump(), "key": secret}


@router.delete("/projects/{name}/keys/{key_id}", auth=OWNER, response={204: None})
def revoke_key(request: HttpRequest, name: str, key_id: Id) -> None:
    keys.revoke_key(request.project, key_id)


@router.get("/keys", auth=WORKSPACE, response=Listing[KeyRecord])
def list_workspace_keys(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page_of(keys.list_keys(None), paging)


@router.delete("/keys/{key_id}", auth=WORKSPACE, response={204: None})
def revoke_workspace_key(request: HttpRequest, key_id: Id) -> None:
    keys.revoke_key(None, key_id)
