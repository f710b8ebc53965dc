"""The pages that anyone may open. Every other view gives its route to the guard, as its module is imported."""

from importlib import import_module
from pkgutil import iter_modules

from django.urls import path

from sayso.server.pages import guard, views
from sayso.server.pages.views import insights, signing_in

for module in iter_modules(views.__path__):
    import_module(f"{views.__name__}.{module.name}")

urlpatterns = [
    path("sign-in", signing_in.sign_in, name="sign-in"),
    path("sign-out", signing_in.sign_out, name="sign-out"),
    path("join/<token>", signing_in.join, name="join"),
    path("insights.css", insights.stylesheet, name="insights-stylesheet"),
    *guard.ROUTES,
]
