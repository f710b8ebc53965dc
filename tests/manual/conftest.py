from tests.in_process import cli, each_text_is_embedded_once  # noqa: F401
