"""Each route names the role that it takes. The key and the project are checked before the body is read."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from sayso.server.accounts import access, keys
from sayso.server.errors import Forbidden, Unauthorized
from sayso.server.workspace.models import ApiKey, Role


class Key(HttpBearer):
    """Sets `request.project` on the routes of a project. Cookies count for nothing."""

    def __init__(self, role: Role | None = None, *, whole_workspace: bool = False) -> None:
        super().__init__()
        self.role, self.whole_workspace = role, whole_workspace

    def __call__(self, request: HttpRequest) -> ApiKey:
        key = super().__call__(request)
        if key is None:
            message = "Send a valid key as `Authorization: Bearer KEY`. `sayso key create` makes one."
            raise Unauthorized("no-key", message)
        if self.whole_workspace and not access.reaches_everything(key):
            raise Forbidden("project-key", "This takes a key for the whole workspace, and yours is for one project.")
        if self.role:
            request.project = access.project_for(key, request.resolver_match.kwargs["name"], self.role)
        return key

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        return keys.authenticate(token.strip())


ANY_KEY = Key()
WORKSPACE = Key(whole_workspace=True)
VIEWER = Key(Role.VIEWER)
EDITOR = Key(Role.EDITOR)
OWNER = Key(Role.OWNER)
