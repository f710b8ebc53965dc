from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "sayso.server.accounts"
    label = "pages"  # stored databases know its tables by this label
