from django.urls import include, path

from sayso.server.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("", include("sayso.server.allganize.urls")),
    path("", include("sayso.server.pages.urls")),
]
