from django.urls import include, path

from sayso.server.api.app import api
from sayso.server.health import healthz, metrics

urlpatterns = [
    path("healthz", healthz),
    path("metrics", metrics),
    path("api/v1/", api.urls),
    path("", include("sayso.server.allganize.urls")),
    path("", include("sayso.server.pages.urls")),
]

handler400 = "sayso.server.pages.errors.bad_request"
handler403 = "sayso.server.pages.errors.forbidden"
handler404 = "sayso.server.pages.errors.not_found"
handler500 = "sayso.server.pages.errors.server_error"
