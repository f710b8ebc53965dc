"""Django's settings, from the SAYSO_ variables that `home.open_home` leaves in the environment."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from sayso.report.rendering import STATIC_FOLDER
from sayso.server import database, limits
from sayso.server.home import SECRET_FILE

HOME = Path(os.environ["SAYSO_HOME"])
PUBLIC_URL = os.environ.get("SAYSO_PUBLIC_URL", "").rstrip("/")
DEFAULT_PRESET = os.environ.get("SAYSO_DEFAULT_PRESET")
S3_FOLDER = Path(os.environ["SAYSO_S3_FOLDER"]) if os.environ.get("SAYSO_S3_FOLDER") else None
S3_BUCKETS = os.environ.get("SAYSO_S3_BUCKETS", "").replace(",", " ").split()
DISK_ENCRYPTED = os.environ.get("SAYSO_DISK_ENCRYPTED") == "true"
AWS_ACCOUNT_ID = os.environ.get("SAYSO_AWS_ACCOUNT_ID", "123456789012")
AWS_REGION = os.environ.get("SAYSO_AWS_REGION", "us-east-1")
RAY_ADDRESS = os.environ.get("SAYSO_RAY")
WEBHOOK_ALLOW = os.environ.get("SAYSO_WEBHOOK_ALLOW", "")
LEASE_SECONDS = float(os.environ.get("SAYSO_LEASE_SECONDS", 60))

SECRET_KEY = os.environ.get("SAYSO_SECRET_KEY") or (HOME / SECRET_FILE).read_text(encoding="ascii")
_database_url = os.environ.get("SAYSO_DATABASE_URL")
DATABASES = {"default": database.postgres_settings(_database_url) if _database_url else database.sqlite_settings(HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # or its docs would come from a CDN
    "sayso.server.jobs",
    "sayso.server.workspace",
    "sayso.server.accounts",
    "sayso.server.comprehend",
    "sayso.server.weekly",
]
MIDDLEWARE = [
    "sayso.server.middleware.observe",
    "sayso.server.api.errors.one_error_shape",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sayso.server.comprehend.middleware.comprehend_requests",
    "sayso.server.middleware.straight_to_api",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "sayso.server.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]  # for the API docs

# Served from the installed packages, so that there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [STATIC_FOLDER, Path(__file__).parent / "pages" / "static"]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = "UTC"
APPEND_SLASH = False
LOGIN_URL = "/sign-in"
CSRF_FAILURE_VIEW = "sayso.server.pages.errors.csrf_failure"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.MAX_JSON_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
FILE_UPLOAD_TEMP_DIR = HOME / "tmp"

# On loopback, refusing other names keeps a web page from reaching the server through its own DNS.
_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
_host = os.environ.get("SAYSO_HOST", "127.0.0.1")
ALLOWED_HOSTS = _LOOPBACK if _host in ("localhost", "127.0.0.1", "::1") else ["*"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS = [*_LOOPBACK, _public.netloc.removesuffix(f":{_public.port}")]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

LOGGING_CONFIG = None  # see logs.py
