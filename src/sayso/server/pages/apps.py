from django.apps import AppConfig


class PagesConfig(AppConfig):
    name = "sayso.server.pages"
    default_auto_field = "django.db.models.BigAutoField"
